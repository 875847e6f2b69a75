# Word classes, model-written from English grammar. style.py adds the contractions of each word
# that takes them, the categories that combine these, and the text statistics.
i:
  description: First-person singular pronouns.
  terms: i me my mine myself im ive id idk
we:
  description: First-person plural pronouns.
  terms: we us our ours ourself ourselves let's lets weve
you:
  description: Second-person pronouns.
  terms: >
    you your yours yourself yourselves youre youve youll youd u ur ya ye y'all yall thee thou thy
    thine thyself
she_he:
  description: Third-person singular personal pronouns.
  terms: he him his himself she her hers herself hes shes oneself
they:
  description: Third-person plural pronouns.
  terms: they them their theirs themself themselves theyre theyve theyll theyd
impersonal_pronoun:
  description: Neuter, demonstrative, relative and indefinite pronouns.
  terms: >
    it its itself itll that thats this these those what whats whatever which whichever who whos
    whom whose whoever whomever anybody anyone anything everybody everyone everyones everything
    somebody someone something somewhere nobody other others another thing things stuff
article:
  description: Articles.
  terms: a an the
preposition:
  description: Prepositions, also as particles, and the infinitive's "to".
  terms: >
    aboard about above abroad across after against ahead along alongside amid amidst among amongst
    around as at atop away before behind below beneath beside besides between beyond by despite
    down during except excluding for from in including inside into like minus near of off on onto
    out outside over per plus regarding since than through throughout thru til till to toward
    towards under underneath unlike until unto up upon versus via vs with within without
auxiliary:
  description: Forms of be, have and do, modal verbs, and their contractions.
  terms: >
    am is are was were be been being have has had having do does did doing done can could may might
    must shall should will would ought cannot let let's become becomes became becoming gonna im ive
    id youre youve youll youd hes shes weve theyre theyve theyll theyd itll thats whats whos theres
    heres
adverb:
  description: Common adverbs of degree, time, place, focus and stance.
  terms: >
    about absolutely actually again almost already also altogether anymore anyway anyways anywhere
    apparently around awhile back barely basically beyond briefly certainly clearly commonly
    completely constantly continually currently definitely entirely especially essentially even
    eventually ever everywhere exactly extremely fairly finally fortunately frequently fully
    generally hardly hence here heres honestly hopefully how however immediately incredibly indeed
    instead just largely lately later literally mainly maybe meanwhile merely mostly namely nearly
    never nevertheless nonetheless normally now obviously often only particularly perhaps possibly
    practically presently primarily probably quite rarely rather really regardless relatively
    scarcely seldom seriously simply so somehow sometimes somewhat soon specifically still such
    suddenly surely there theres therefore tho though thus too totally truly typically ultimately
    unfortunately usually utterly very virtually well when whenever where wherever why yet
conjunction:
  description: Coordinating and subordinating conjunctions.
  terms: >
    also although altho and as because but cos coz cuz how however if nevertheless nor or otherwise
    plus so then tho though til till unless until when whenever whereas wherever whether while
    whilst
negation:
  description: Negative words and contractions.
  terms: >
    no not never none nothing nobody noone no-one nowhere neither nor nope nah cannot without
quantifier:
  description: Words of amount and proportion.
  terms: >
    all amount amounts another any bit bits both bunch couple double each either enough entire
    equal every extra few fewer fewest half least less little loads lot lots majority many
    minority more most much multiple none numerous part partly percent piece plenty remaining
    several single some ton tons total various whole
interrogative:
  description: Question words.
  terms: >
    how however what whats whatever when whenever where wherever whether which whichever who whos
    whoever whom whose why
number:
  description: Numerals and number words.
  terms: >
    0* 1* 2* 3* 4* 5* 6* 7* 8* 9* zero one two three four five six seven eight nine ten eleven twelve
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty twenty-* thirty thirty-*
    forty forty-* fifty fifty-* sixty sixty-* seventy seventy-* eighty eighty-* ninety ninety-*
    hundred hundreds thousand thousands million millions billion billions dozen dozens first second
    third fourth fifth sixth seventh eighth ninth tenth half once twice
