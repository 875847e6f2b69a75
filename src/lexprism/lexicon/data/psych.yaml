lexprism: 1
name: psych
description: "68 psychological categories: language dimensions, emotions and moral foundations. All descriptions, terms, sentences and counterexamples are model-written."
categories:
  achievement:
    description: "The text is about striving, ability, success or failure in reaching a goal."
    terms: [
      "succeed*", "success*", "achiev*", "accomplish*", "win", "wins", "winning", "winner*", "won",
      "triumph*", "victor", "victory", "victories", "excel", "excelled", "excellence", "mastered",
      "mastery", "ambition*", "ambitious", "goal", "goals", "effort*", "strive*", "striving",
      "persever*", "determination", "overcome", "overcame", "attain*", "earn", "earned", "improv*",
      "progress", "fail", "failed", "failing", "failure*", "compete*", "competition*", "champion*",
      "award*", "medal*", "skill*", "talent*", "capable", "milestone*", "outperform*", "productive",
      "worked hard", "personal best", "pulled it off"]
    sentences:
      - "I finally passed my driving test on the third attempt."
      - "Our team beat every target we set this year."
      - "six months ago I couldn't run a mile and today I did ten"
      - "She practised until she could play the whole piece without a slip."
      - "I'm going to be the best in this class, whatever it takes."
      - "The candidate has a strong record of success in difficult projects."
      - "Nailed it!"
      - "I gave it everything and still failed to qualify."
      - "You worked hard for that diploma and you earned it."
      - "After forty tries we got the engine running."
    counterexamples:
      - "The king was succeeded by his nephew."
      - "Somebody left a coat hanging on the goal post."
      - "We had no plans and just wandered about."
  affiliation:
    description: "The text is about belonging, closeness and doing things together with others."
    terms: [
      "we", "us", "our", "ours", "ourselves", "together", "togetherness", "belong", "belonging",
      "ally", "allies", "alliance*", "friend", "friends", "friendship*", "companion*", "community",
      "communities", "team", "teams", "teammate*", "teamwork", "partner*", "member", "members",
      "membership", "join", "joined", "joining", "unite", "united", "unity", "bond", "bonding",
      "bonded", "cooperat*", "collaborat*", "share", "shared", "sharing", "fellowship", "club",
      "clubs", "reunion*", "welcome", "welcomed", "gathering", "neighbor*", "neighbour*", "family",
      "relationship*", "buddy", "buddies", "solidarity", "each other", "hang out", "one of us"]
    sentences:
      - "We're all in this together."
      - "Come sit with us, there's always room for you."
      - "The choir is the first place I've felt I belong."
      - "love my little crew so much"
      - "The association brings neighbours together for shared projects."
      - "I want to get to know the people on my floor better."
      - "Every Sunday the whole gang meets at the same table."
      - "You and I make a good team."
      - "They took me in as one of their own."
      - "It was so good to catch up and feel close again."
    counterexamples:
      - "I prefer to do everything by myself."
      - "The glue bonds to metal in seconds."
      - "Add the two numbers together."
  anger:
    description: "The text expresses anger, irritation or hostility."
    terms: [
      "anger", "angered", "angry", "angrier", "angrily", "mad", "furious*", "fury", "rage", "raged",
      "raging", "enrag*", "outrag*", "irate", "livid", "annoy*", "irritated", "irritating",
      "frustrat*", "infuriat*", "resent", "resented", "resentful", "resentment", "hate", "hated",
      "hates", "hating", "hatred", "hostil*", "pissed", "fuming", "seething", "aggravat*",
      "exasperat*", "indignant", "indignation", "wrath", "temper", "tantrum*", "yell", "yelled",
      "yelling", "argue", "argued", "arguing", "quarrel*", "grudge*", "spiteful", "despise*",
      "maddening", "fed up", "sick of", "shut up", "how dare"]
    sentences:
      - "I am absolutely furious with the landlord."
      - "How dare you go through my things!"
      - "if that guy cuts in line one more time I swear I'll lose it"
      - "Shut up and get out of my sight."
      - "Residents voiced outrage at the closure."
      - "It really annoys me when people talk over me."
      - "He slammed the door and kicked the bin across the yard."
      - "Three hours on hold and you hang up on me? Unbelievable."
      - "I hate this stupid printer."
      - "I lay there seething about what she'd said."
    counterexamples:
      - "I'm not angry at all, it was an accident."
      - "She's mad about gardening."
      - "Wide collars were all the rage."
  anxiety:
    description: "The text expresses worry, nervousness or tense unease about what may happen."
    terms: [
      "anxi*", "worry", "worried", "worries", "worrying", "nervous*", "nerves", "uneasy", "unease",
      "tense", "tension", "stress", "stressed", "stressful", "stressing", "panic*", "dread",
      "dreaded", "dreading", "apprehensi*", "fret", "fretting", "fretted", "restless*", "jitter*",
      "overwhelmed", "overthink*", "insecure", "insecurity", "afraid", "scared", "fear", "fears",
      "fearful", "frighten*", "agitated", "distress*", "paranoi*", "frantic*", "shaky", "unsettled",
      "alarmed", "angst", "on edge", "freaking out", "freaked out", "worked up"]
    sentences:
      - "I'm so nervous about tomorrow's interview."
      - "What if something's happened to them? They should have called by now."
      - "can't sleep, brain keeps going over everything that could go wrong"
      - "My stomach is in knots waiting for the results."
      - "Many respondents reported constant worry about their bills."
      - "I checked the lock four times and still can't relax."
      - "The stress is really getting to me."
      - "She kept pacing and biting her nails outside the office."
      - "Crowded trains make me panic."
      - "Oh no, oh no, I'm never going to be ready in time."
    counterexamples:
      - "I'm not worried in the slightest."
      - "The stress falls on the second syllable."
      - "Put the verb in the past tense."
  assent:
    description: "The text agrees, accepts or says yes."
    terms: [
      "yes", "yeah", "yea", "yep", "yup", "yah", "aye", "ok", "okay", "okey", "alright", "agree",
      "agreed", "agrees", "agreeing", "absolutely", "exactly", "indeed", "sure", "totally",
      "certainly", "definitely", "granted", "concur*", "approve", "approved", "mhm", "mm-hmm",
      "uh-huh", "amen", "ditto", "affirmative", "gladly", "all right", "of course", "you're right",
      "that's right", "that's true", "fair enough", "sounds good", "you bet", "will do",
      "good point", "so true"]
    sentences:
      - "Yes, that's right."
      - "Okay, sure, let's do that."
      - "I completely agree with you about the schedule."
      - "yep same here, spot on"
      - "The committee concurs with the recommendation."
      - "Sounds good to me."
      - "Couldn't have put it better myself."
      - "Uh-huh, yeah, exactly."
      - "Count me in."
      - "Fair enough, you've got a point there."
    counterexamples:
      - "No, I don't agree with that."
      - "Turn right at the bank."
      - "I'm not sure where it went."
  biology:
    description: "The text is about bodily processes: the body, health, sex or eating."
    terms: [
      "body", "bodies", "blood", "bleed*", "bone", "bones", "skin", "muscle*", "heart", "lung",
      "lungs", "stomach*", "brain", "liver", "kidney*", "throat", "chest", "head", "face", "hand",
      "hands", "arm", "arms", "leg", "legs", "foot", "feet", "eye", "eyes", "mouth", "teeth",
      "tooth", "tongue", "hair", "breath", "breathe", "breathing", "sweat*", "sleep", "sleeping",
      "slept", "tired", "pain", "pains", "painful", "ache", "aches", "aching", "sick", "sickness",
      "ill", "illness*", "disease*", "fever*", "cough*", "flu", "infect*", "virus*", "cancer*",
      "injur*", "wound", "wounds", "heal", "healed", "healing", "health*", "doctor*", "nurse",
      "nurses", "hospital*", "medic*", "pill", "pills", "surgery", "symptom*", "vomit*", "nause*",
      "eat", "eats", "eating", "ate", "eaten", "food", "foods", "meal", "meals", "drink", "drinks",
      "drinking", "drank", "hungry", "hunger", "thirst*", "digest*", "swallow*", "chew*",
      "breakfast", "lunch", "dinner", "diet", "appetite", "sex", "sexual*", "naked", "pregnan*",
      "hormon*", "orgasm*", "aroused", "puberty", "menstrua*", "urine", "pee"]
    sentences:
      - "My stomach hurts because I ate too fast."
      - "The heart pumps blood to every organ."
      - "so hungry and tired I can barely stand"
      - "She's five months pregnant and sick every morning."
      - "I woke up drenched in sweat with a pounding head."
      - "Drink plenty of water and get some sleep."
      - "The wound is healing nicely."
      - "They had sex and then fell asleep."
      - "We had soup and bread for lunch."
      - "His knees swell whenever he climbs stairs."
    counterexamples:
      - "The body of the letter was brief."
      - "The fees ate into our savings."
      - "My laptop has a virus."
  body:
    description: "The text refers to the body, its parts or its physical functions."
    terms: [
      "body", "bodies", "bodily", "head", "face", "neck", "shoulder*", "arm", "arms", "elbow*",
      "wrist*", "hand", "hands", "finger", "fingers", "thumb", "thumbs", "chest", "breast",
      "breasts", "belly", "stomach*", "waist", "hip", "hips", "leg", "legs", "thigh*", "knee",
      "knees", "ankle*", "foot", "feet", "toe", "toes", "skin", "hair", "eye", "eyes", "ear",
      "ears", "nose", "mouth", "lip", "lips", "tongue", "tooth", "teeth", "throat", "jaw", "cheek",
      "cheeks", "forehead", "spine", "bone", "bones", "muscle*", "blood", "heart", "lung", "lungs",
      "brain", "sweat*", "breath", "breathing", "butt", "flesh"]
    sentences:
      - "My shoulders and neck are stiff."
      - "She has long legs and freckled arms."
      - "stubbed my toe and the nail's gone black"
      - "Bend your knees and keep your back straight."
      - "The femur is the longest bone in the skeleton."
      - "I was sweating and out of breath."
      - "He's grown a beard and put on some weight."
      - "Wash your hands and face."
      - "The baby has such tiny fingers."
      - "I got goosebumps all over."
    counterexamples:
      - "She is the head of the department."
      - "The governing body meets in May."
      - "We camped at the foot of the hill."
  causation:
    description: "The text says that one thing causes, explains or results from another."
    terms: [
      "because", "cause", "caused", "causes", "causing", "causal*", "cuz", "effect", "effects",
      "affect", "affected", "affects", "result", "results", "resulted", "resulting", "therefore",
      "thus", "hence", "consequen*", "reason", "reasons", "why", "since", "depend", "depends",
      "influenc*", "trigger*", "produce", "produced", "induce*", "provoke*", "outcome*", "impact*",
      "thereby", "generate*", "enable*", "due to", "owing to", "leads to", "led to", "lead to",
      "so that", "that's why", "as a result", "stems from", "brought about", "makes me", "made me"]
    sentences:
      - "The match was cancelled because the pitch flooded."
      - "Smoking causes lung disease."
      - "I overslept, so I missed the bus."
      - "that's what happens when you leave it in the sun"
      - "Higher rents have driven families out of the centre."
      - "Why did it break? The bolt had rusted through."
      - "Coffee makes me jumpy."
      - "The delay was due to a signalling fault."
      - "If you press this, the alarm goes off."
      - "One careless remark led to the whole argument."
    counterexamples:
      - "It's for a good cause."
      - "I've lived here since June."
      - "He collected his personal effects."
  certainty:
    description: "The text expresses sureness or speaks in absolute terms."
    terms: [
      "always", "never", "certain", "certainly", "certainty", "sure", "surely", "definite*",
      "absolute*", "undoubted*", "undeniabl*", "unquestionabl*", "obvious*", "clearly",
      "completely", "totally", "entirely", "utterly", "exactly", "precisely", "guarantee*",
      "inevitabl*", "proof", "proven", "fact", "facts", "truly", "confident", "convinced",
      "indisputabl*", "forever", "everything", "everyone", "every", "all", "must", "conclusive*",
      "positively", "no doubt", "without a doubt", "for sure", "of course", "without question"]
    sentences:
      - "I am absolutely sure I locked it."
      - "There is no doubt that the figures are correct."
      - "this is 100% going to work"
      - "She always comes, without fail."
      - "That will never happen, period."
      - "The evidence is conclusive."
      - "I'd bet my house on it."
      - "Obviously it's the same man."
      - "Mark my words, they'll be back."
      - "I know for a fact that it was Tuesday."
    counterexamples:
      - "I'm not sure it's the same one."
      - "Certain plants like shade."
      - "It could go either way."
  cognition:
    description: "The text is about thinking, knowing or reasoning."
    terms: [
      "think", "thinks", "thinking", "thought", "thoughts", "know", "knows", "knew", "known",
      "knowing", "knowledge", "understand*", "understood", "realiz*", "realis*", "believe",
      "believed", "believes", "belief*", "consider*", "reason", "reasons", "reasoning", "logic*",
      "rational*", "idea", "ideas", "concept*", "analy*", "decide*", "deciding", "decision*",
      "conclude*", "conclusion*", "infer", "inferred", "inference*", "deduc*", "assum*", "suppose",
      "guess", "guessed", "wonder", "wondered", "wondering", "ponder*", "reflect", "remember*",
      "recall*", "forget*", "forgot*", "memory", "imagin*", "learn*", "explain*", "explanation*",
      "question", "questions", "solve", "solved", "solving", "figure out", "figured out", "mind",
      "doubt*", "confus*", "because", "therefore", "hence", "cause", "if", "whether", "unless",
      "although", "however", "but", "maybe", "perhaps", "probably", "possibly", "should", "would",
      "could", "ought", "meaning", "means", "compare*", "evaluat*", "judge", "interpret*",
      "hypothes*", "theory", "aware*", "insight*", "comprehen*", "recogniz*", "recognis*",
      "makes sense"]
    sentences:
      - "I've been thinking it over and I see two possibilities."
      - "If that's true, then the second claim must be wrong."
      - "trying to figure out why the numbers don't add up"
      - "She weighed the options before deciding."
      - "The analysis rests on a doubtful assumption."
      - "I can't remember whether I told you."
      - "Hmm, that doesn't make sense unless he left early."
      - "I used to believe that but I changed my mind."
      - "How would you explain the difference?"
      - "It's a puzzle I keep turning over in my head."
    counterexamples:
      - "Mind the step."
      - "The bus is blue."
      - "He gave a considerable sum."
  death:
    description: "The text is about dying, the dead or mourning them."
    terms: [
      "death", "deaths", "dead", "die", "died", "dies", "dying", "deadly", "kill", "killed",
      "killing", "kills", "killer*", "murder*", "suicid*", "funeral*", "burial*", "bury", "buried",
      "grave", "graves", "graveyard*", "cemeter*", "coffin*", "casket*", "corpse*", "cremat*",
      "mourn*", "bereave*", "widow*", "obituar*", "fatal", "fatally", "fatalit*", "lethal",
      "mortal", "mortality", "deceased", "perish*", "slain", "massacre*", "homicide*", "autops*",
      "morgue", "tomb", "tombs", "tombstone*", "drowned", "afterlife", "passed away",
      "rest in peace"]
    sentences:
      - "My grandfather died on Sunday."
      - "The funeral will be held at noon."
      - "we had to put our old dog to sleep today"
      - "Three people were killed in the crash."
      - "She didn't make it through the night."
      - "I think about dying more than I used to."
      - "We scattered his ashes off the pier."
      - "Mortality rose sharply that winter."
      - "Rest in peace, old friend."
      - "The doctors say he has only weeks left."
    counterexamples:
      - "My phone battery is dead."
      - "We were just killing time."
      - "The deadline is Friday."
  differentiation:
    description: "The text contrasts, distinguishes or excludes things."
    terms: [
      "but", "however", "although", "though", "whereas", "yet", "except", "excepting", "exception*",
      "unless", "without", "instead", "rather", "otherwise", "else", "either", "neither", "nor",
      "or", "versus", "vs", "unlike", "differ", "differs", "differed", "different*", "difference*",
      "distinct*", "distinguish*", "contrast*", "opposite", "alternative*", "exclud*", "exclusion",
      "separate*", "despite", "nevertheless", "nonetheless", "conversely", "apart from",
      "other than", "on the other hand", "not the same", "as opposed to"]
    sentences:
      - "I like the colour but not the shape."
      - "Everyone came except Ravi."
      - "Unlike the north, the south stays dry all winter."
      - "it's not rude, it's just honest"
      - "Wanting something is one thing and needing it is another."
      - "The two species differ in size and song."
      - "I'd take the train rather than drive."
      - "She's loud, whereas her twin hardly speaks."
      - "That's a separate issue altogether."
      - "The old one was heavy; this one weighs nothing."
    counterexamples:
      - "They are exactly alike."
      - "We bought apples and pears."
      - "Both rooms have a window."
  discrepancy:
    description: "The text points to a gap between what is and what should, could or is wished to be."
    terms: [
      "should", "shouldn't", "should've", "would", "wouldn't", "would've", "could", "couldn't",
      "could've", "ought", "must", "need", "needs", "needed", "needing", "want", "wants", "wanted",
      "wanting", "wanna", "wish", "wished", "wishes", "wishing", "hope", "hoped", "hoping",
      "desire*", "lack", "lacks", "lacked", "lacking", "prefer", "preferred", "rather", "ideal",
      "ideally", "expected", "regret*", "yearn*", "inadequa*", "insufficient*", "unmet", "if",
      "if only", "supposed to", "not enough", "falls short", "meant to"]
    sentences:
      - "I wish I had more time."
      - "You should have told me sooner."
      - "If only the flat were a bit bigger."
      - "this was supposed to be done by monday and it's nowhere near"
      - "The service falls short of the required standard."
      - "I would go if I could afford it."
      - "I want to be braver than I am."
      - "We need twice as many chairs as we have."
      - "It could have been so much better."
      - "This isn't the life I had pictured."
    counterexamples:
      - "Everything is just as I like it."
      - "The parcel arrived as planned."
      - "They threw a coin in the wishing well."
  drives:
    description: "The text expresses motives and needs: belonging, achievement, power, reward or safety."
    terms: [
      "want", "wants", "wanted", "need", "needs", "motivat*", "ambition*", "ambitious", "goal",
      "goals", "aim", "aims", "strive*", "striving", "determined", "determination", "pursu*",
      "eager*", "crave*", "desire*", "achiev*", "accomplish*", "succeed*", "success*", "win",
      "wins", "winning", "won", "fail", "failed", "failure*", "effort*", "compete*", "competition*",
      "improv*", "earn", "earned", "best", "champion*", "we", "us", "our", "together", "team",
      "teams", "friend", "friends", "ally", "allies", "belong", "join", "joined", "community",
      "family", "partner*", "help", "support", "share", "cooperat*", "power", "powerful", "control",
      "controlling", "lead", "leader*", "boss", "command*", "dominat*", "authority", "status",
      "influence", "superior", "obey*", "strong", "weak", "force", "reward*", "prize*", "bonus*",
      "benefit*", "gain", "gained", "profit*", "opportunit*", "advantage*", "incentive*",
      "promotion", "risk", "risks", "risky", "danger*", "safe", "safety", "secure", "security",
      "protect*", "avoid*", "threat*", "caution", "careful", "lose", "loss"]
    sentences:
      - "I want that promotion and I'll do what it takes."
      - "We need to stick together if we're going to win."
      - "She's hungry for influence."
      - "grinding all week for that bonus"
      - "Above all I need to keep my family safe."
      - "Staff are motivated by recognition as much as pay."
      - "I just want to be accepted by them."
      - "He won't rest until he's in charge."
      - "It's a gamble, but the prize is worth it."
      - "My aim is to finish top of the class."
    counterexamples:
      - "She drives a grey van."
      - "The hard drive is full."
      - "It rained a little in the afternoon."
  emotion:
    description: "The text expresses or describes any emotion, pleasant or unpleasant."
    terms: [
      "emotion*", "feelings", "mood", "moods", "happy", "happier", "happiness", "happily", "joy",
      "joyful", "glad", "delight*", "cheerful", "excit*", "thrill*", "love", "loved", "loves",
      "loving", "adore*", "enjoy*", "pleased", "proud", "pride", "grateful", "thankful",
      "gratitude", "hope", "hopeful", "relief", "relieved", "amused", "laugh*", "smil*", "elated",
      "ecstatic", "affection*", "passion*", "sad", "sadly", "sadness", "unhappy", "cry", "cried",
      "crying", "tears", "grief", "griev*", "sorrow*", "miser*", "depress*", "heartbr*", "lonely",
      "loneliness", "despair*", "hopeless*", "disappoint*", "upset", "hurt", "angry", "anger",
      "mad", "furious", "rage", "annoy*", "irritated", "frustrat*", "hate", "hated", "hatred",
      "resentment", "jealous*", "envy", "envious", "afraid", "scared", "fear", "fears", "fearful",
      "terrif*", "frighten*", "horrif*", "panic*", "anxi*", "worry", "worried", "nervous*",
      "stressed", "dread*", "disgust*", "ashamed", "shame", "embarrass*", "humiliat*", "guilt",
      "guilty", "regret*", "remorse*", "surprised", "shocked", "amazed", "astonish*", "awe",
      "overwhelmed"]
    sentences:
      - "I'm so happy I could cry."
      - "I was furious, and then just terribly sad."
      - "all the feels today, I'm a wreck"
      - "That scared the life out of me."
      - "She was deeply moved by the letter."
      - "I love you so much."
      - "Ugh, I can't stand this any more!"
      - "Participants described intense shame and regret."
      - "My heart leapt when I saw them."
      - "I've been up and down all week, laughing one minute and sobbing the next."
    counterexamples:
      - "The form has three sections."
      - "I have no particular reaction to it."
      - "The train leaves from platform two."
  family:
    description: "The text refers to relatives or family life."
    terms: [
      "family", "families", "mother", "mothers", "mom", "moms", "mommy", "mum", "mums", "mummy",
      "mama", "father", "fathers", "dad", "dads", "daddy", "papa", "parent", "parents", "parenting",
      "parental", "son", "sons", "daughter*", "brother", "brothers", "sister", "sisters",
      "sibling*", "husband*", "wife", "wives", "spouse*", "grandma*", "grandpa", "grandpas",
      "grandparent*", "grandmother*", "grandfather*", "granny", "grandad", "grandchild*",
      "grandson*", "granddaughter*", "aunt", "aunts", "auntie", "uncle", "uncles", "cousin*",
      "niece*", "nephew*", "relatives", "in-laws", "stepmother", "stepfather", "stepdad", "stepmom",
      "kin", "marriage", "married", "my kids"]
    sentences:
      - "My mum and dad are visiting this weekend."
      - "I shared a room with my two sisters."
      - "grandma's recipe never fails"
      - "The whole family gets together at New Year."
      - "Parents may apply on behalf of a dependent child."
      - "Our youngest starts school in the autumn."
      - "My husband's brother is moving in."
      - "She raised the three of us on her own."
      - "I have cousins I've never met."
      - "We've been married twelve years and have twins."
    counterexamples:
      - "This font family has six weights."
      - "The parent company is based abroad."
      - "My colleague lent me a pen."
  feeling:
    description: "The text is about touch, bodily sensation or feeling something."
    terms: [
      "feel", "feels", "feeling", "feelings", "felt", "touch", "touched", "touches", "touching",
      "sensation*", "soft", "softer", "softness", "rough", "smooth", "silky", "warm", "warmth",
      "cold", "cool", "hot", "freezing", "chilly", "itch", "itchy", "itching", "tingl*", "numb",
      "numbness", "tickl*", "sting", "stinging", "stung", "ache", "aching", "sore", "pain",
      "painful", "hurt", "hurts", "burning", "sticky", "slippery", "wet", "damp", "fuzzy",
      "prickl*", "texture*", "rub", "rubbed", "rubbing", "squeez*", "caress*", "stroked", "shiver*",
      "throb*", "tender", "scratchy"]
    sentences:
      - "The blanket feels so soft against my skin."
      - "My fingers are numb with cold."
      - "this jumper is sooo itchy"
      - "She ran her hand over the rough bark."
      - "I felt a sharp sting on my ankle."
      - "Patients may notice tingling or warmth at the site."
      - "The sand was burning under our feet."
      - "I feel strange and heavy today."
      - "Ouch, that's hot!"
      - "He squeezed my shoulder gently."
    counterexamples:
      - "Let's keep in touch."
      - "I bought a felt-tip pen."
      - "That's a rough estimate."
  female:
    description: "The text refers to a woman or a girl."
    terms: [
      "she", "her", "hers", "herself", "she's", "she'd", "she'll", "woman", "women", "woman's",
      "women's", "womanhood", "girl", "girls", "girl's", "girlfriend*", "lady", "ladies", "female",
      "females", "feminine", "mother", "mothers", "mom", "moms", "mommy", "mum", "mama",
      "daughter*", "sister", "sisters", "wife", "wives", "aunt", "aunts", "auntie", "niece*",
      "grandma*", "grandmother*", "granny", "granddaughter*", "queen", "queens", "princess*",
      "bride", "brides", "bridesmaid*", "widow", "mrs", "ms", "madam", "ma'am", "actress*",
      "waitress*", "gal", "gals", "nun", "nuns"]
    sentences:
      - "She said she'd bring her own."
      - "The woman at the desk was very helpful."
      - "my sister is the funniest girl I know"
      - "Mrs Okafor teaches chemistry."
      - "Women made up half of the sample."
      - "Ask that lady over there."
      - "Mum's running late again."
      - "His wife is a pilot."
      - "The bride arrived on foot."
      - "I gave her the keys and she drove off."
    counterexamples:
      - "He said he'd bring his own."
      - "The motherboard needs replacing."
      - "Somebody left a bag."
  filler:
    description: "The text contains conversational padding that adds little meaning."
    terms: [
      "you know", "i mean", "y'know", "ya know", "you see", "kind of", "sort of", "kinda", "sorta",
      "basically", "literally", "actually", "anyway", "anyways", "anyhow", "whatever", "blah",
      "yada", "like i said", "or something", "or whatever", "and stuff", "and all that",
      "stuff like that", "and everything", "so yeah", "i guess", "i dunno", "or anything",
      "it's like", "was like", "just like", "you know what i mean", "at the end of the day",
      "to be honest"]
    sentences:
      - "It was, like, really far, you know?"
      - "I mean, it's fine, I guess, or whatever."
      - "so yeah basically we just hung around and stuff"
      - "Well, you see, it's sort of a long story."
      - "And he's like, okay, and I'm like, okay."
      - "Anyway, like I said, it's kind of a thing."
      - "They sell lamps and rugs and blah blah blah."
      - "It's just, you know what I mean, one of those days."
      - "Honestly, like, literally, I just, like, left."
      - "So, right, the thing is, basically, we're out of milk."
    counterexamples:
      - "I like oranges."
      - "Do you know the address?"
      - "Use filler to cover the cracks."
  friends:
    description: "The text refers to friends or friendship."
    terms: [
      "friend", "friends", "friend's", "friendship*", "befriend*", "buddy", "buddies", "pal",
      "pals", "mate", "mates", "bestie*", "bff", "bffs", "chum", "chums", "companion*", "comrade*",
      "homie*", "roommate*", "flatmate*", "housemate*", "classmate*", "playmate*", "schoolmate*",
      "acquaintance*", "confidant", "confidante", "amigo*", "sidekick*", "girlfriend*",
      "boyfriend*", "neighbor", "neighbors", "neighbour", "neighbours", "peers", "best friend",
      "my crew", "my squad", "the gang", "hang out", "hanging out"]
    sentences:
      - "My best friend is coming to stay."
      - "Went bowling with a few mates."
      - "miss u bestie"
      - "We've been inseparable since we met at school."
      - "Close friendships protect against stress in adolescence."
      - "He's an old buddy from my army days."
      - "The gang's all meeting at Noor's tonight."
      - "It's hard to make friends in a new town."
      - "She's the one I call at three in the morning, and I'd do the same for her."
      - "Thanks, pal, I owe you one."
    counterexamples:
      - "The software is user-friendly."
      - "These birds mate in spring."
      - "A stranger asked me the time."
  future_focus:
    description: "The text is about what will or may happen later."
    terms: [
      "will", "won't", "i'll", "you'll", "he'll", "she'll", "we'll", "they'll", "it'll", "shall",
      "gonna", "going to", "tomorrow", "tonight", "soon", "later", "future", "upcoming",
      "forthcoming", "eventually", "someday", "plan", "plans", "planning", "intend", "intends",
      "expect", "expects", "anticipat*", "predict*", "forecast*", "prospect*", "ahead", "imminent",
      "henceforth", "onward", "next week", "next month", "next year", "next time", "one day",
      "about to", "look forward", "looking forward", "from now on"]
    sentences:
      - "I'll call you tomorrow."
      - "We're going to move next spring."
      - "Demand is expected to double within a decade."
      - "can't wait for saturday"
      - "One day I'm going to have a garden."
      - "What will you do after you graduate?"
      - "The shop reopens next week."
      - "It's about to rain."
      - "I plan to retire at sixty."
      - "Ten years from now nobody will remember this."
    counterexamples:
      - "She left it to him in her will."
      - "We moved last spring."
      - "I'm sitting in the kitchen."
  health:
    description: "The text is about health, illness or medical care."
    terms: [
      "health*", "unhealthy", "ill", "illness*", "sick", "sickness", "disease*", "doctor*", "nurse",
      "nurses", "hospital*", "clinic*", "medic*", "patients", "pill", "pills", "prescri*",
      "therap*", "treatment*", "surgery", "surgeon*", "diagnos*", "symptom*", "infect*", "virus*",
      "flu", "fever*", "cough*", "cancer*", "diabet*", "asthma*", "allerg*", "injur*", "pain",
      "painful", "headache*", "migraine*", "nause*", "vaccin*", "heal", "healed", "healing",
      "recovery", "cure", "cured", "chronic", "dentist*", "pharmac*", "antibiotic*", "fitness",
      "wellness", "disorder*", "ambulance*", "blood pressure"]
    sentences:
      - "I've had a fever and a cough since Monday."
      - "The doctor changed my medication."
      - "back from physio, knee is slowly getting better"
      - "Regular exercise lowers blood pressure."
      - "She's having her appendix out."
      - "I think I'm coming down with something."
      - "The trial enrolled patients with chronic kidney disease."
      - "His scan came back clear."
      - "I quit smoking to look after my health."
      - "Take two of these after meals and stay in bed."
    counterexamples:
      - "That was a sick guitar solo."
      - "The company made a healthy profit."
      - "Be patient, it's loading."
  hearing:
    description: "The text is about hearing, listening or sounds."
    terms: [
      "hear", "hears", "heard", "hearing", "listen*", "sound", "sounds", "sounded", "noise",
      "noises", "noisy", "loud", "louder", "loudly", "quiet", "quietly", "silence", "silent",
      "voice", "voices", "whisper*", "shout*", "scream*", "yell", "yelled", "yelling", "ring",
      "ringing", "rang", "echo", "echoes", "echoed", "buzz", "buzzing", "hum", "humming", "bang",
      "roar*", "creak*", "rustl*", "audible", "inaudible", "audio", "deaf", "deafening", "ear",
      "ears", "music", "song", "songs", "singing", "melod*", "volume", "overhear*", "overheard",
      "beep*", "thud", "squeak*"]
    sentences:
      - "Did you hear that noise?"
      - "I love listening to rain on the roof."
      - "neighbours' bass is thumping through the wall again"
      - "Her voice dropped to a whisper."
      - "Speak up, I can't make out what you're saying."
      - "The alarm emits a loud, high tone."
      - "The floorboards creaked and a dog barked somewhere."
      - "My ears are still ringing from the concert."
      - "It went completely silent."
      - "That violin sounds slightly flat."
    counterexamples:
      - "The court hearing is on Monday."
      - "It was a sound investment."
      - "She wore a silver ring."
  home:
    description: "The text is about the home, its rooms and domestic life."
    terms: [
      "home", "homes", "house", "houses", "household*", "housework", "apartment*", "bedroom*",
      "kitchen*", "bathroom*", "living room", "lounge", "garage*", "garden", "backyard", "yard",
      "porch", "attic", "basement", "hallway", "sofa*", "couch*", "bed", "beds", "furniture",
      "curtain*", "carpet*", "closet*", "wardrobe*", "fridge", "oven", "dishwasher", "laundry",
      "dishes", "chore", "chores", "vacuum*", "rent", "landlord*", "tenant*", "mortgage*",
      "roommate*", "neighbor", "neighbors", "neighbour", "neighbours", "domestic", "residence",
      "doorstep", "upstairs", "downstairs", "homemade", "my place", "my flat"]
    sentences:
      - "I'm staying home to clean the kitchen."
      - "We finally painted the spare bedroom."
      - "nothing beats my own sofa"
      - "The landlord still hasn't fixed the boiler."
      - "Most households in the area own their dwelling."
      - "Come over to my place."
      - "There's laundry all over the stairs."
      - "Our new flat has a tiny balcony."
      - "I took the bins out and made the beds."
      - "It's good to be back under my own roof."
    counterexamples:
      - "He hit a home run."
      - "The bill passed the lower house."
      - "Click through to the home page."
  informal:
    description: "The text uses casual, chatty or slangy language."
    terms: [
      "lol", "lmao", "lmfao", "rofl", "omg", "wtf", "btw", "idk", "tbh", "imo", "smh", "ngl", "fr",
      "rn", "thx", "pls", "plz", "u", "ur", "ya", "yall", "y'all", "haha*", "hehe*", "yeah", "yep",
      "yup", "nah", "nope", "ok", "okay", "hey", "hiya", "yo", "sup", "dude", "bro", "bruh", "guys",
      "buddy", "gonna", "wanna", "gotta", "kinda", "sorta", "dunno", "lemme", "gimme", "ain't",
      "innit", "cuz", "coz", "cos", "tho", "cool", "awesome", "stuff", "wow", "whoa", "oops", "ugh",
      "meh", "yay", "huh", "duh", "yikes", "um", "umm", "uh", "er", "erm", "hmm", "oh", "ah",
      "damn", "dang", "darn", "crap", "shit*", "fuck*", "hell", "freaking", "bloody", "gosh",
      "geez", "jeez", "heck", "whatever", "anyways", "blah", "bucks", "nuts", "sucks", "chill",
      "lame", "legit", "dope", "lowkey", "vibe", "vibes", "gotcha", "you know", "i mean",
      "no biggie"]
    sentences:
      - "hey dude what's up"
      - "Nah, I'm gonna skip it, can't be bothered."
      - "lol that's nuts"
      - "Yeah, no biggie, gimme a sec."
      - "omg u gotta see this"
      - "Ugh, this weather sucks."
      - "Cheers mate, catch ya later."
      - "So, um, we kinda messed up the whole thing."
      - "Damn, that's a sweet ride."
      - "dunno tbh, prob just chilling"
    counterexamples:
      - "We acknowledge receipt of your correspondence."
      - "The parties held informal consultations."
      - "Allow the mixture to cool."
  ingestion:
    description: "The text is about eating, drinking or food."
    terms: [
      "eat", "eats", "eating", "ate", "eaten", "food", "foods", "meal", "meals", "breakfast*",
      "lunch*", "dinner*", "supper", "snack*", "drink", "drinks", "drinking", "drank", "drunk",
      "hungry", "hunger", "thirst*", "appetite", "taste", "tasted", "tasty", "delicious", "cook",
      "cooked", "cooking", "bake", "baked", "baking", "chew*", "swallow*", "sip", "sipped",
      "sipping", "diet", "diets", "restaurant*", "cafe", "coffee", "tea", "beer*", "wine", "wines",
      "juice", "milk", "bread", "cheese", "pizza*", "pasta", "rice", "soup", "salad*", "sandwich*",
      "meat", "chicken", "fruit", "fruits", "vegetable*", "cake", "cakes", "chocolate*", "dessert*",
      "burger*", "eggs"]
    sentences:
      - "We had noodles for dinner."
      - "I'm starving, is there anything to eat?"
      - "third coffee of the morning, no regrets"
      - "She sipped her wine and picked at the olives."
      - "Adults should consume more fibre."
      - "This curry is delicious."
      - "I polished off the whole packet."
      - "Let's grab a bite and a pint."
      - "Simmer the lentils until soft and serve with rice."
      - "The baby won't take his bottle."
    counterexamples:
      - "That's food for thought."
      - "Rust has eaten through the pipe."
      - "Clear your browser cookies."
  insight:
    description: "The text is about realising, knowing or understanding something."
    terms: [
      "realiz*", "realis*", "understand*", "understood", "know", "knows", "knew", "knowing",
      "knowledge", "insight*", "aware", "awareness", "recogniz*", "recognis*", "discover*", "learn",
      "learned", "learnt", "learning", "notice", "noticed", "comprehen*", "grasp", "grasped",
      "think", "thinks", "thinking", "thought", "believe", "believed", "reflect", "reflected",
      "reflecting", "conclude*", "meaning", "idea", "ideas", "epiphany", "revelation*",
      "perspective*", "remember*", "enlighten*", "wisdom", "figure out", "figured out", "find out",
      "found out", "makes sense", "dawned on", "i see", "i get it"]
    sentences:
      - "I suddenly realised I'd been wrong all along."
      - "Now I understand why she left."
      - "ohhh that's how it works"
      - "It dawned on me that nobody was coming."
      - "The study deepens our knowledge of how habits form."
      - "Looking back, I can see what I was avoiding."
      - "Then it all clicked."
      - "I've learned a lot about myself this year."
      - "I know what you're getting at."
      - "He finally worked out what the note meant."
    counterexamples:
      - "The sale realised two thousand pounds."
      - "A notice was pinned to the door."
      - "The box is on the shelf."
  leisure:
    description: "The text is about free time, hobbies, entertainment or sport."
    terms: [
      "leisure", "hobby", "hobbies", "relax*", "vacation*", "holiday*", "weekend*", "game", "games",
      "gaming", "play", "played", "playing", "movie*", "film", "films", "cinema*", "tv",
      "television", "music", "concert*", "festival*", "party", "parties", "partying", "dance",
      "dancing", "novel", "novels", "reading", "sport", "sports", "football", "soccer",
      "basketball", "tennis", "golf", "swimming", "hiking", "hike", "camping", "fishing", "cycling",
      "yoga", "beach", "picnic*", "barbecue", "bbq", "puzzle*", "chess", "knitting", "painting",
      "guitar", "theatre", "theater", "museum*", "fun", "entertain*", "recreation*", "pub",
      "karaoke", "day off", "hang out"]
    sentences:
      - "We spent the weekend camping by the lake."
      - "I'm going to put my feet up and watch a film."
      - "game night at mine, bring snacks"
      - "She knits and does crosswords in her spare time."
      - "The park offers a range of recreational activities."
      - "Fancy a round of tennis?"
      - "Two weeks of beach and paperbacks, bliss."
      - "We danced until the band stopped."
      - "I've been building model boats for fun."
      - "Just one more level and then bed."
    counterexamples:
      - "Diet plays a role in recovery."
      - "Neither party signed the contract."
      - "I was at the office until midnight."
  male:
    description: "The text refers to a man or a boy."
    terms: [
      "he", "him", "his", "himself", "he's", "he'd", "he'll", "man", "men", "man's", "men's",
      "manhood", "boy", "boys", "boy's", "boyfriend*", "guy", "gentleman", "gentlemen", "male",
      "males", "masculine", "father", "fathers", "dad", "dads", "daddy", "papa", "son", "sons",
      "brother", "brothers", "husband*", "uncle", "uncles", "nephew*", "grandpa", "grandad",
      "grandfather*", "grandson*", "king", "kings", "prince", "groom", "widower", "mr", "sir",
      "lad", "lads", "bloke*", "dude", "fella*", "monk", "monks"]
    sentences:
      - "He forgot his umbrella."
      - "The man next door keeps bees."
      - "my brother is such a sweet guy"
      - "Mr Lindqvist will see you now."
      - "Men were less likely to respond to the survey."
      - "Dad's out in the shed."
      - "Tell him to ring me himself."
      - "Her husband drives a taxi."
      - "The boys are at their uncle's."
      - "An elderly gentleman offered me his seat."
    counterexamples:
      - "She forgot her umbrella."
      - "Oh man, it's raining."
      - "The manual is in the drawer."
  money:
    description: "The text is about money, prices, paying or finance."
    terms: [
      "money", "cash", "dollar*", "euro", "euros", "cent", "cents", "bucks", "pay", "pays", "paid",
      "paying", "payment*", "price", "prices", "priced", "cost", "costs", "expensive", "cheap",
      "cheaper", "afford*", "buy", "buys", "buying", "bought", "sell", "selling", "sold",
      "spending", "salary", "salaries", "wage", "wages", "income*", "debt", "debts", "loan",
      "loans", "owe", "owed", "owes", "bank", "banks", "banking", "budget*", "savings", "invest",
      "invested", "investing", "investment*", "investor*", "tax", "taxes", "rent", "mortgage*",
      "bills", "fee", "fees", "profit*", "financ*", "wealth*", "rich", "poverty", "refund*",
      "discount*", "credit", "wallet*", "paycheck*", "bankrupt*", "funds"]
    sentences:
      - "I can't afford the rent this month."
      - "It cost forty dollars."
      - "payday can't come soon enough, I'm broke"
      - "Quarterly profits fell by six percent."
      - "Can you lend me a twenty?"
      - "We're saving up for a deposit."
      - "They charged me twice and won't refund it."
      - "She put her inheritance into shares."
      - "That's a bargain at half the price."
      - "Who's picking up the bill?"
    counterexamples:
      - "Please pay attention."
      - "We sat on the river bank."
      - "The sauce is very rich."
  motion:
    description: "The text describes movement or going from one place to another."
    terms: [
      "move", "moved", "moves", "moving", "movement*", "go", "goes", "went", "come", "comes",
      "came", "coming", "walk", "walked", "walking", "walks", "run", "runs", "running", "ran",
      "drive", "drove", "driving", "ride", "rode", "riding", "fly", "flew", "flying", "jump*",
      "climb*", "fall", "fell", "falling", "swim", "swam", "swimming", "travel*", "arrive*",
      "arriving", "leave", "leaving", "depart", "departed", "enter", "entered", "crawl*", "roll",
      "rolled", "rolling", "slide", "slid", "spin", "spinning", "rush", "rushed", "hurry",
      "hurried", "chase", "chased", "carry", "carried", "push", "pushed", "pull", "pulled", "throw",
      "threw", "wander*", "dash", "dashed"]
    sentences:
      - "She ran down the stairs and out the door."
      - "We drove north for six hours."
      - "omw, just hopped on the bus"
      - "The ball rolled under the car."
      - "The herd migrates across the plain each year."
      - "Come here and walk with me."
      - "Leaves were swirling and tumbling along the street."
      - "He leapt the fence and sped away."
      - "The plane climbed and banked left."
      - "Slide the box over and lift it up."
    counterexamples:
      - "The statue stands in the square."
      - "The motion was rejected by the council."
      - "It was a moving speech."
  negative_emotion:
    description: "The text expresses unpleasant feeling or a negative evaluation."
    terms: [
      "bad", "worse", "worst", "awful", "terrible", "horrible", "horrid", "dreadful", "nasty",
      "sad", "sadly", "sadness", "unhappy", "miser*", "depress*", "grief", "griev*", "sorrow*",
      "cry", "cried", "crying", "tears", "heartbr*", "hurt", "hurts", "hurtful", "pain", "painful",
      "suffer*", "despair*", "hopeless*", "helpless*", "worthless", "lonely", "loneliness",
      "disappoint*", "upset", "upsetting", "gloomy", "devastat*", "angry", "anger", "mad",
      "furious", "rage", "annoy*", "irritated", "irritating", "frustrat*", "hate", "hated", "hates",
      "hatred", "resentment", "bitter", "outrag*", "hostil*", "jealous*", "envy", "afraid",
      "scared", "scary", "fear", "fears", "fearful", "terrified", "terrifying", "frighten*",
      "horrif*", "panic*", "anxi*", "worry", "worried", "worrying", "nervous*", "stressed",
      "stressful", "dread", "dreading", "distress*", "disgust*", "gross", "revolting", "ashamed",
      "shame", "shameful", "embarrass*", "humiliat*", "guilt", "guilty", "regret*", "remorse*",
      "stupid", "idiot*", "ugly", "pathetic", "useless", "cruel*", "sucks", "ugh", "ruined",
      "unpleasant", "unbearable", "agony", "fed up"]
    sentences:
      - "I feel absolutely awful."
      - "This has been the worst week of my life."
      - "ugh I hate everything today"
      - "I'm scared and I don't know what to do."
      - "Customers expressed deep frustration and disappointment."
      - "She cried the whole way home."
      - "You make me sick."
      - "I can't take much more of this."
      - "What a miserable, useless waste of an evening."
      - "I'm so ashamed of how I acted."
    counterexamples:
      - "Not bad at all!"
      - "The test came back negative."
      - "The cake was awfully good."
  netspeak:
    description: "The text uses the abbreviations, spellings and emoticons of online chat."
    terms: [
      "lol", "lolol", "lmao", "lmfao", "rofl", "omg", "omfg", "wtf", "btw", "brb", "idk", "idc",
      "imo", "imho", "tbh", "smh", "ngl", "fyi", "irl", "ikr", "iirc", "afaik", "tldr", "tl;dr",
      "ftw", "fml", "ffs", "nvm", "jk", "ty", "thx", "tysm", "pls", "plz", "u", "ur", "rn", "bc",
      "b4", "gr8", "ppl", "dm", "dms", "af", "fr", "gg", "afk", "ttyl", "omw", "lmk", "ily", "xoxo",
      "haha*", "hehe*", "noob*", "bff", "tfw", ":)", ":(", ":d", ";)", ":p", "<3", "xd"]
    sentences:
      - "lol idk tbh"
      - "omg thx ur the best <3"
      - "brb gotta grab food"
      - "smh ppl these days"
      - "ngl that was funny af 😂"
      - "dm me the link pls"
      - "gg everyone, ttyl :)"
      - "tfw the wifi dies mid game #fml"
      - "imo the 2nd one is better, lmk"
      - "ikr?? lmaooo"
    counterexamples:
      - "I do not know, to be honest."
      - "Internet use has grown rapidly."
      - "The fishing net was torn."
  nonfluency:
    description: "The text contains hesitations, stumbles or restarts."
    terms: [
      "um", "umm", "ummm", "uh", "uhh", "uhhh", "uhm", "er", "err", "erm", "ah", "ahh", "eh", "hm",
      "hmm", "hmmm", "mm", "mmm", "oh", "ohh", "huh", "ehm", "uh-oh", "well uh", "i i", "the the",
      "no wait", "let me see", "how do i put it", "what's the word"]
    sentences:
      - "Um, I, uh, I don't really know."
      - "It was on, er, Tuesday, no, Wednesday."
      - "I just... I didn't... it wasn't like that."
      - "Hmm, well, erm, let me see."
      - "Can you pass the, the, the thing?"
      - "W-what are you doing here?"
      - "So we went to- well, we tried to go to the shop."
      - "uhh yeah so umm about that"
      - "The results are, ah, somewhat, uh, mixed."
      - "She's my, oh, what's the word, my, um, supervisor."
    counterexamples:
      - "She spoke fluently for an hour."
      - "He was taken to the ER."
      - "The gap measures five mm."
  past_focus:
    description: "The text is about what has already happened."
    terms: [
      "was", "were", "wasn't", "weren't", "had", "hadn't", "did", "didn't", "been", "ago",
      "yesterday", "earlier", "previously", "formerly", "once", "past", "history", "remembered",
      "went", "came", "said", "told", "saw", "took", "gave", "got", "made", "knew", "thought",
      "felt", "found", "left", "became", "began", "brought", "bought", "kept", "met", "ran", "sat",
      "spoke", "stood", "wrote", "ate", "heard", "lost", "happened", "asked", "called", "looked",
      "lived", "worked", "wanted", "tried", "started", "walked", "talked", "used to", "last night",
      "last week", "last month", "last year", "back then"]
    sentences:
      - "We went to the coast last summer."
      - "When I was little we lived above a bakery."
      - "saw her yesterday, she looked well"
      - "The bridge was built two centuries ago."
      - "I used to smoke."
      - "He rang, left a message and never called again."
      - "Back then nobody had a car."
      - "Did you get there on time?"
      - "I remember the day they arrived."
      - "The committee met twice and rejected the plan."
    counterexamples:
      - "Walk past the church and turn left."
      - "We'll go to the coast next summer."
      - "I live above a bakery."
  perception:
    description: "The text is about seeing, hearing, touching, smelling or tasting."
    terms: [
      "see", "sees", "seeing", "saw", "seen", "look", "looks", "looked", "looking", "watch",
      "watched", "watching", "view", "sight", "stare*", "staring", "glanc*", "glimps*", "gaze*",
      "visible", "bright", "dark", "shiny", "glow*", "colour*", "color*", "red", "blue", "green",
      "yellow", "hear", "hears", "heard", "hearing", "listen*", "sound", "sounds", "sounded",
      "noise", "noises", "noisy", "loud", "quiet", "silent", "silence", "voice", "voices",
      "whisper*", "shout*", "scream*", "echo", "ringing", "feel", "feels", "feeling", "felt",
      "touch", "touched", "touching", "soft", "rough", "smooth", "warm", "cold", "hot", "wet",
      "itchy", "tingl*", "numb", "sharp", "texture*", "sensation*", "sense", "senses", "smell*",
      "scent", "scents", "scented", "odor*", "odour*", "aroma*", "fragran*", "stink*", "stench",
      "sniff*", "taste", "tasted", "tastes", "tasting", "flavor*", "flavour*", "sweet", "sour",
      "salty", "bitter", "spicy", "perceiv*", "percept*", "notice", "noticed", "observe", "observed"]
    sentences:
      - "I saw a flash and heard a bang."
      - "The room smelled of oranges and smoke."
      - "look how pink the sky is"
      - "The water felt icy on my feet."
      - "Listen, you can hear the sea from here."
      - "It tastes sour and a bit salty."
      - "Observers detected the faint tone on most trials."
      - "Everything was bright, loud and sticky."
      - "She watched the lights flicker."
      - "The cloth is smooth on one side and scratchy on the other."
    counterexamples:
      - "We'll look into your complaint."
      - "The tax is due in April."
      - "That makes no sense."
  positive_emotion:
    description: "The text expresses pleasant feeling or a positive evaluation."
    terms: [
      "good", "great", "best", "better", "wonderful*", "amazing", "awesome", "fantastic",
      "excellent", "brilliant", "lovely", "beautiful*", "nice", "perfect", "fabulous", "superb",
      "terrific", "marvel*", "happy", "happier", "happiest", "happiness", "happily", "joy",
      "joyful", "joyous", "glad", "delight*", "cheerful", "cheer", "excit*", "thrilled", "elated",
      "ecstatic", "bliss*", "love", "loved", "loves", "loving", "adore*", "adorable", "enjoy*",
      "pleased", "pleasant", "pleasure*", "fun", "funny", "laugh*", "smil*", "proud", "grateful",
      "thankful", "thank", "thanks", "gratitude", "appreciat*", "hope", "hopeful", "optimis*",
      "relief", "relieved", "calm", "peaceful", "comfort", "comforting", "contented", "satisfied",
      "satisfying", "kindness", "sweet", "cute", "gorgeous", "charming", "admire*", "inspir*",
      "encourag*", "celebrat*", "congrat*", "blessed", "lucky", "yay", "hooray", "affection*",
      "fond", "cherish*", "glorious", "impressive", "favorite", "favourite", "generous",
      "confident", "enthusias*", "amused", "heartwarming"]
    sentences:
      - "What a wonderful day!"
      - "I'm so glad you came."
      - "loving this sunshine :)"
      - "You did a beautiful job, thank you."
      - "Guests were delighted with the warm welcome."
      - "I haven't laughed that much in years."
      - "Life is good right now."
      - "This made my whole week."
      - "I feel calm, rested and lucky."
      - "Yay, they said yes!"
    counterexamples:
      - "I'm not happy with it."
      - "The sample tested positive."
      - "Oh great, another flat tyre."
  power:
    description: "The text is about control, dominance, rank or influence over others."
    terms: [
      "power", "powers", "powerful", "powerless", "control", "controls", "controlled",
      "controlling", "dominat*", "dominan*", "command*", "authority", "authorities", "boss",
      "bosses", "bossy", "leader*", "rule", "ruled", "ruler", "rulers", "ruling", "reign*",
      "govern*", "president*", "king", "queen", "chief", "superior*", "inferior*", "subordinate*",
      "rank", "ranks", "status", "elite*", "hierarch*", "influence", "influential", "force",
      "forced", "obey*", "submit", "submissive", "oppress*", "dictat*", "tyran*", "conquer*",
      "overthrow*", "mighty", "weak", "strong", "bully", "bullied", "intimidat*", "manager*",
      "in charge"]
    sentences:
      - "I'm in charge here and you'll do as I say."
      - "The general seized control of the capital."
      - "my boss loves reminding us who signs the cheques"
      - "She has enormous influence over the board."
      - "They forced him to step down."
      - "I felt powerless against them."
      - "A handful of firms dominate the market."
      - "One word from her and the whole room falls in line."
      - "He clawed his way to the top."
      - "Nobody gets in without my say-so."
    counterexamples:
      - "The power went out for an hour."
      - "Where's the remote control?"
      - "We split the task as equals."
  present_focus:
    description: "The text is about what is happening or is the case now."
    terms: [
      "am", "is", "are", "isn't", "aren't", "i'm", "you're", "we're", "they're", "it's", "he's",
      "she's", "that's", "there's", "do", "does", "don't", "doesn't", "have", "has", "can", "can't",
      "now", "today", "currently", "presently", "nowadays", "present", "current", "ongoing",
      "still", "being", "want", "wants", "need", "needs", "know", "knows", "think", "thinks",
      "feel", "feels", "seems", "goes", "right now", "at the moment", "these days", "this week",
      "at present"]
    sentences:
      - "I'm sitting on the bus right now."
      - "It's raining and the kids are asleep."
      - "currently eating cereal for dinner"
      - "The system is undergoing maintenance."
      - "What are you doing?"
      - "These days I work from home."
      - "She lives nearby and has two cats."
      - "Here it comes, look, it's starting."
      - "Today is a slow day."
      - "I need a hand with this at the moment."
    counterexamples:
      - "I bought her a present last year."
      - "We will leave next month."
      - "They had already gone."
  relativity:
    description: "The text places things in space, time or motion."
    terms: [
      "in", "on", "at", "above", "below", "under", "over", "between", "behind", "beside", "near",
      "nearby", "far", "inside", "outside", "up", "down", "left", "around", "across", "through",
      "toward", "towards", "into", "onto", "from", "here", "there", "where", "top", "bottom",
      "front", "edge", "middle", "north", "south", "east", "west", "high", "low", "deep", "wide",
      "long", "short", "distance", "area", "place", "beyond", "along", "away", "before", "after",
      "during", "until", "since", "when", "while", "then", "now", "soon", "later", "early",
      "earlier", "late", "today", "tomorrow", "yesterday", "ago", "always", "often", "again",
      "first", "last", "next", "day", "days", "week", "weeks", "month", "months", "year", "years",
      "hour", "hours", "minute", "minutes", "morning", "evening", "night", "time", "move", "moved",
      "moving", "go", "goes", "going", "went", "come", "came", "walk", "walked", "walking", "run",
      "ran", "running", "drive", "drove", "fly", "flew", "arrive*", "leave", "travel*", "climb*",
      "fall", "fell", "rise", "fast", "slow", "slowly", "forward", "backward", "ahead"]
    sentences:
      - "We left at dawn and reached the border by noon."
      - "The keys are under the mat behind the gate."
      - "be there in ten, just passing the station"
      - "She moved from the coast to the capital last year."
      - "The object travels two metres every second."
      - "Go up the hill, then turn left."
      - "It happened long ago and far away."
      - "The meeting is before lunch, in the room upstairs."
      - "The queue crept slowly forward for an hour."
      - "Stand a little closer to the wall."
    counterexamples:
      - "Honesty matters."
      - "I like cheese."
      - "My relatives are kind."
  religion:
    description: "The text is about religion, faith or worship."
    terms: [
      "god", "gods", "god's", "religio*", "faith", "pray", "prays", "prayed", "praying", "prayer*",
      "church*", "mosque*", "synagogue*", "temple", "temples", "worship*", "holy", "sacred",
      "divine", "bible", "biblical", "quran", "koran", "torah", "scripture*", "gospel*", "jesus",
      "christ", "christian*", "muslim*", "islam*", "jewish", "judaism", "hindu*", "buddh*", "sikh*",
      "catholic*", "allah", "priest*", "pastor*", "rabbi", "rabbis", "imam*", "monk", "monks",
      "nun", "nuns", "heaven", "sin", "sins", "sinner*", "soul", "souls", "spiritual*", "bless",
      "blessing*", "sermon*", "baptis*", "baptiz*", "salvation", "ramadan", "sabbath", "pilgrim*",
      "atheis*", "prophet*", "angels"]
    sentences:
      - "I pray every morning before work."
      - "We go to church on Sundays."
      - "God is good, all the time 🙏"
      - "She's fasting for Ramadan."
      - "The monks chant at dawn in the temple."
      - "I lost my faith in my twenties."
      - "The doctrine concerns the fate of the soul."
      - "May the Lord keep you."
      - "We lit the candles and said the blessing."
      - "Do you believe there's a creator watching over us?"
    counterexamples:
      - "Oh my god, look at that queue."
      - "He checks the scores religiously."
      - "She rubbed her temples."
  reward:
    description: "The text is about gains, prizes, benefits or the prospect of getting something good."
    terms: [
      "reward*", "prize*", "bonus*", "benefit*", "gain", "gains", "gained", "profit*", "win",
      "wins", "winning", "winnings", "won", "earn", "earned", "earning", "earnings", "jackpot*",
      "payoff", "payout*", "perk", "perks", "incentive*", "treat", "treats", "gift", "gifts",
      "award*", "trophy", "trophies", "opportunit*", "advantage*", "bargain*", "promotion",
      "promoted", "lucrative", "worthwhile", "obtain*", "acquire*", "score", "scored", "fortune",
      "windfall*", "freebie*", "voucher*", "cashback", "paid off", "pays off", "worth it",
      "pay rise"]
    sentences:
      - "I won two hundred in the raffle!"
      - "Finish your homework and you get ice cream."
      - "treating myself to new boots, I earned it"
      - "All those early mornings finally paid off."
      - "Members receive generous bonuses and other benefits."
      - "What's in it for me?"
      - "This is a huge opportunity and I'm grabbing it."
      - "The tenth coffee is free."
      - "The view from the top was our reward."
      - "She came away with the trophy and a fat cheque."
    counterexamples:
      - "Doctors treat the infection with antibiotics."
      - "There was nothing on offer."
      - "Give him the benefit of the doubt."
  risk:
    description: "The text is about danger, possible loss or avoiding them."
    terms: [
      "risk", "risks", "risked", "risky", "risking", "danger*", "hazard*", "threat*", "unsafe",
      "safe", "safely", "safety", "peril*", "caution*", "cautious*", "careful*", "warn", "warned",
      "warning*", "beware", "avoid*", "prevent*", "protect*", "secure", "security", "gambl*",
      "reckless*", "vulnerab*", "jeopard*", "precaution*", "emergency", "crisis", "disaster*",
      "accident*", "lose", "losing", "loss", "losses", "insurance", "precarious", "endanger*",
      "alarm", "trouble", "unstable", "at stake", "watch out", "close call"]
    sentences:
      - "That ladder doesn't look safe."
      - "We could lose everything if this goes wrong."
      - "careful, roads are pure ice this morning"
      - "The investment carries considerable risk."
      - "Watch out!"
      - "I'd rather not chance it."
      - "He bet his savings on one hand."
      - "Wear a helmet, just in case."
      - "Officials warned of a danger of flooding."
      - "One slip up there and you're gone."
    counterexamples:
      - "The passports are in the hotel safe."
      - "We had a quiet cup of tea."
      - "I bought a board game."
  sadness:
    description: "The text expresses sadness, grief or low spirits."
    terms: [
      "sad", "sadder", "saddest", "sadly", "sadness", "sadden*", "unhappy", "unhappiness",
      "sorrow*", "grief", "griev*", "mourn*", "cry", "cries", "cried", "crying", "tears", "tearful",
      "weep", "weeping", "wept", "sob", "sobbed", "sobbing", "heartbr*", "heartache", "miser*",
      "depressed", "depressing", "depression", "despair*", "hopeless*", "gloom*", "melanchol*",
      "devastated", "disappoint*", "gutted", "dejected", "downhearted", "lonely", "miss", "missed",
      "hurt", "tragic", "tragedy", "anguish", "forlorn", "bummed", "feel down", "feeling down",
      "feel empty", "broken heart"]
    sentences:
      - "I feel so sad today."
      - "I can't stop crying."
      - "everything's grey and I don't want to get out of bed"
      - "It breaks my heart to see the house empty."
      - "It is with deep sorrow that we share this news."
      - "I miss him so much it aches."
      - "She stared at the photo and her eyes filled up."
      - "Gutted. I really thought it would work out."
      - "Nothing makes me smile any more."
      - "I've been low ever since they left."
    counterexamples:
      - "I'm not sad about leaving."
      - "I cried laughing."
      - "A tropical depression formed offshore."
  seeing:
    description: "The text is about seeing, looking or how things appear."
    terms: [
      "see", "sees", "seeing", "saw", "seen", "look", "looks", "looked", "looking", "watch",
      "watched", "watching", "view", "views", "viewed", "sight", "sights", "stare", "stared",
      "staring", "glanc*", "glimps*", "gaze", "gazed", "gazing", "peek*", "peered", "visible",
      "invisible", "visual*", "vision", "eye", "eyes", "bright", "brightly", "dark", "dim", "shiny",
      "shine", "shining", "glow*", "sparkl*", "colour*", "color*", "red", "blue", "green", "yellow",
      "purple", "pink", "picture", "pictures", "image", "images", "blurry", "blurred", "squint*",
      "spotted", "scenery"]
    sentences:
      - "Look at that rainbow!"
      - "I saw a fox at the end of the garden."
      - "can't stop staring at this photo, the colours!"
      - "She glanced up and spotted him in the crowd."
      - "The comet is visible to the naked eye."
      - "Everything's blurry without my glasses."
      - "The lake glittered silver under the moon."
      - "We watched the ships go by."
      - "What a view from up here."
      - "The walls are a deep, glossy green."
    counterexamples:
      - "Cut it with a saw."
      - "Can you look after the cat?"
      - "My watch has stopped."
  sexual:
    description: "The text is about sex, sexual desire or sexuality."
    terms: [
      "sex", "sexual*", "sexy", "sexier", "sexting", "erotic*", "porn*", "nude", "nudes", "nudity",
      "naked", "horny", "lust", "lustful", "lusting", "arous*", "orgasm*", "intercourse",
      "foreplay", "seduc*", "libido", "condom*", "contracepti*", "virgin", "virginity",
      "masturbat*", "genital*", "penis*", "vagina*", "boobs", "kinky", "fetish*", "lover", "lovers",
      "sensual*", "threesome*", "celiba*", "std", "stds", "hookup*", "make love", "making love",
      "made love", "slept with", "sleep with", "make out", "making out", "one-night stand",
      "turned on"]
    sentences:
      - "We had sex for the first time last night."
      - "She slept with her ex again."
      - "he is so hot I can't think straight"
      - "They couldn't keep their hands off each other."
      - "The survey asked adults about sexual activity and condom use."
      - "My libido has vanished since the new pills."
      - "Want to come back to mine and spend the night?"
      - "It was only a one-night stand."
      - "The novel has some very steamy scenes."
      - "My wife and I haven't made love in months."
    counterexamples:
      - "I slept with the window open."
      - "Use extra virgin olive oil."
      - "I turned on the radio."
  social:
    description: "The text is about people and their dealings with one another."
    terms: [
      "people", "person", "someone", "somebody", "everyone", "everybody", "we", "us", "our", "you",
      "your", "he", "him", "his", "she", "her", "they", "them", "their", "friend", "friends",
      "friendship*", "family", "families", "mother", "father", "mom", "mum", "dad", "parent",
      "parents", "brother", "brothers", "sister", "sisters", "son", "daughter", "child", "children",
      "kid", "kids", "baby", "husband", "wife", "partner*", "boyfriend*", "girlfriend*",
      "neighbor*", "neighbour*", "colleague*", "coworker*", "guest", "guests", "stranger*", "man",
      "men", "woman", "women", "boy", "boys", "girl", "girls", "guy", "guys", "folks", "crowd",
      "group", "groups", "team", "community", "social*", "talk", "talked", "talking", "tell",
      "tells", "told", "telling", "say", "said", "ask", "asked", "asking", "chat", "chatted",
      "chatting", "conversation*", "discuss*", "call", "called", "meet", "meeting", "met", "visit",
      "visited", "invit*", "share", "shared", "help", "helped", "helping", "greet*", "argue",
      "argued", "listen*", "reply", "replied", "message*", "advice", "together", "relationship*",
      "party", "hug", "hugs", "apolog*", "each other"]
    sentences:
      - "I talked to my neighbour for an hour."
      - "We invited everyone over on Friday."
      - "she texted me and I told her to come along"
      - "They argued, then hugged and made up."
      - "Participants discussed the problem in small groups."
      - "Can you ask your brother to help us?"
      - "I met some lovely people at the wedding."
      - "He introduced me to his colleagues."
      - "Tell me how you've been."
      - "The whole street turned out to say goodbye."
    counterexamples:
      - "The rock is mostly granite."
      - "The two lines meet at a right angle."
      - "The function is called twice."
  space:
    description: "The text is about place, position, direction or size."
    terms: [
      "above", "below", "under", "underneath", "beneath", "over", "between", "behind", "beside",
      "near", "nearby", "nearest", "far", "farther", "inside", "outside", "within", "up", "down",
      "across", "around", "beyond", "along", "here", "there", "where", "everywhere", "top",
      "bottom", "front", "side", "edge", "corner", "middle", "center", "centre", "north", "south",
      "east", "west", "high", "low", "deep", "wide", "narrow", "tall", "huge", "tiny", "big",
      "small", "distance", "area", "areas", "place", "places", "location*", "region*", "space",
      "room", "mile", "miles", "metres", "meters", "upstairs", "downstairs", "opposite", "next to",
      "on the left", "on the right"]
    sentences:
      - "The lamp is in the corner, behind the chair."
      - "It's two miles north of the village."
      - "where r u? I'm outside by the fountain"
      - "The hall is long and narrow with a high ceiling."
      - "The site lies between the river and the railway."
      - "Put it on the top shelf."
      - "There's no room in here."
      - "Fields stretched out on every side."
      - "She sat opposite me, next to the window."
      - "The cellar runs under the whole building."
    counterexamples:
      - "I'm over it."
      - "What are you up to?"
      - "It takes about an hour."
  swearing:
    description: "The text contains profanity or curses."
    terms: [
      "fuck*", "motherfuck*", "fck*", "fkn", "effing", "shit*", "bullshit*", "horseshit",
      "dipshit*", "batshit", "damn", "damned", "dammit", "damnit", "goddam*", "hell", "ass",
      "asses", "asshole*", "arse", "arsehole*", "jackass*", "dumbass*", "badass", "bitch*",
      "bastard*", "crap", "crappy", "piss", "pissed", "pissing", "dick", "dickhead*", "prick",
      "pricks", "bollocks", "bugger*", "bloody", "wanker*", "twat*", "douche*", "tosser*", "wtf",
      "stfu", "ffs", "omfg", "screw you", "sod off"]
    sentences:
      - "What the fuck is this?"
      - "Oh shit, I left the oven on."
      - "that was a damn good burger"
      - "He's a complete asshole."
      - "Bloody hell, it's freezing."
      - "This is bullshit and you know it."
      - "Piss off."
      - "holy crap we actually won"
      - "I can't find my goddamn keys."
      - "f*** this, I'm going home"
    counterexamples:
      - "I swear I didn't know."
      - "The dam holds back the river."
      - "The sermon was about heaven and hell."
  tentative:
    description: "The text hedges or expresses uncertainty."
    terms: [
      "maybe", "perhaps", "possibly", "possible", "probably", "probable", "might", "may", "could",
      "seem", "seems", "seemed", "seemingly", "apparently", "presumably", "supposedly", "guess",
      "guessing", "suppose", "unsure", "uncertain*", "unclear", "doubt", "doubtful", "somewhat",
      "somehow", "sometime", "something", "someone", "somewhere", "approximately", "roughly",
      "likely", "unlikely", "depends", "wonder", "wondering", "tentativ*", "hesita*", "vague*",
      "arguably", "potentially", "dunno", "idk", "kinda", "sorta", "if", "or", "kind of", "sort of",
      "not sure", "i think", "more or less"]
    sentences:
      - "Maybe we could try the other road?"
      - "I'm not sure, but I think it was blue."
      - "might go, might not, idk"
      - "The results appear to suggest a small effect."
      - "It's probably nothing."
      - "I suppose it depends."
      - "Don't quote me, but it's somewhere around fifty."
      - "She seemed sort of distant, or perhaps I imagined it."
      - "It's hard to say either way."
      - "I could be wrong about this."
    counterexamples:
      - "It is definitely blue."
      - "Her birthday is in May."
      - "He pulled with all his might."
  time:
    description: "The text refers to when things happen, how long they last or how often."
    terms: [
      "time", "times", "today", "tomorrow", "yesterday", "tonight", "now", "then", "soon", "later",
      "early", "earlier", "late", "ago", "before", "after", "during", "until", "while", "when",
      "always", "never", "often", "sometimes", "usually", "again", "already", "still", "daily",
      "weekly", "monthly", "annual*", "seconds", "minute", "minutes", "hour", "hours", "day",
      "days", "week", "weeks", "weekend*", "month", "months", "year", "years", "decade*", "century",
      "morning*", "afternoon*", "evening*", "night", "nights", "noon", "midnight", "moment",
      "moments", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
      "summer", "winter", "schedule*", "deadline*", "clock", "forever", "recently"]
    sentences:
      - "The meeting starts at half past nine."
      - "It took three hours."
      - "is it friday yet, this week is endless"
      - "I visit every other month."
      - "Payment is due within thirty days."
      - "Hurry, we're late!"
      - "That was years ago."
      - "She gets up before dawn and works until dark."
      - "Give me five minutes."
      - "The summer went by so quickly."
    counterexamples:
      - "Three times four is twelve."
      - "The differences are minute."
      - "The vase is on the table."
  work:
    description: "The text is about jobs, work or study."
    terms: [
      "work", "works", "worked", "working", "worker*", "workplace*", "workload", "job", "jobs",
      "career*", "employ*", "unemploy*", "boss", "bosses", "manager*", "colleague*", "coworker*",
      "office", "offices", "staff", "business*", "company", "companies", "client*", "customer*",
      "meeting", "meetings", "project", "projects", "deadline*", "shift", "shifts", "overtime",
      "salary", "hire", "hired", "hiring", "fired", "interview*", "resign*", "retire*", "promotion",
      "profession*", "intern", "internship*", "contract", "report", "task", "tasks", "school",
      "college", "universit*", "student*", "teacher*", "study", "studying", "homework", "exam",
      "exams", "assignment*", "laid off"]
    sentences:
      - "I have back-to-back meetings all day at work."
      - "She got a job at the bakery."
      - "double shift again, send help"
      - "My manager wants the report by Friday."
      - "Employees are entitled to twenty days of leave."
      - "I'm revising for my final exams."
      - "They laid off half the department."
      - "I've been a plumber for eighteen years."
      - "The client changed the brief again."
      - "I handed in my notice this morning."
    counterexamples:
      - "The remote doesn't work."
      - "We lay on the beach all day."
      - "It's a work of art."
  joy:
    description: "The text expresses happiness, delight or elation."
    terms: [
      "joy", "joys", "joyful*", "joyous", "happy", "happier", "happiest", "happiness", "happily",
      "glad", "delight*", "elated", "elation", "ecstatic", "thrilled", "overjoyed", "cheerful*",
      "cheery", "bliss*", "glee", "gleeful*", "jubilant", "euphori*", "merry", "exhilarat*",
      "excited", "enjoy*", "fun", "laugh", "laughed", "laughing", "laughter", "smile", "smiled",
      "smiling", "grin", "grinning", "beaming", "celebrat*", "rejoic*", "yay", "hooray", "woohoo",
      "pleased", "chuffed", "stoked", "over the moon", "made my day"]
    sentences:
      - "I'm so happy right now!"
      - "We laughed and danced all night."
      - "best day everrr, can't stop smiling"
      - "I'm over the moon about the news."
      - "The announcement was greeted with jubilation."
      - "The children squealed with delight in the snow."
      - "Woohoo, we're going to the seaside!"
      - "My heart feels light and I keep singing."
      - "This is so much fun."
      - "Seeing them at the gate made my day."
    counterexamples:
      - "I'm not happy about it."
      - "Joy from accounts sent the invoice."
      - "The joystick is broken."
  fear:
    description: "The text expresses being frightened by a threat or danger."
    terms: [
      "fear", "fears", "feared", "fearing", "fearful", "afraid", "scare", "scared", "scares",
      "scary", "scarier", "scariest", "fright", "frighten*", "terror", "terrified", "terrifying",
      "terrifies", "petrified", "horror", "horrified", "horrifying", "panic*", "dread", "dreaded",
      "dreading", "phobia*", "spooked", "spooky", "creepy", "creeped", "eerie", "alarmed",
      "trembl*", "cower*", "nightmare*", "menacing", "threatened", "intimidated", "startled",
      "chilling", "shudder*", "freaked out", "scared stiff", "blood ran cold"]
    sentences:
      - "I'm terrified of deep water."
      - "Someone's in the house. Don't make a sound."
      - "nope nope nope there's a huge spider on my pillow help"
      - "I froze as the dog came at me."
      - "Villagers fled in fear of further attacks."
      - "Please don't hurt me!"
      - "That film scared me half to death."
      - "My blood ran cold when the brakes didn't respond."
      - "She's afraid to walk home after dark."
      - "I hid under the desk, shaking."
    counterexamples:
      - "I'm not scared of anything."
      - "I'm afraid we're out of soup."
      - "That was a terrific meal."
  disgust:
    description: "The text expresses revulsion or strong distaste."
    terms: [
      "disgust*", "gross", "grossed", "revolting", "revolted", "revulsion", "repuls*", "repugnan*",
      "repellent", "nauseat*", "sicken*", "vile", "foul", "filthy", "filth", "nasty", "yuck",
      "yucky", "ew", "eww", "ewww", "ick", "icky", "putrid", "rancid", "rotten", "stink", "stinks",
      "stinking", "stench", "reek*", "slimy", "moldy", "mouldy", "vomit*", "puke*", "gag", "gagged",
      "gagging", "retch*", "loath*", "abhor*", "distaste*", "hideous", "grotesque", "makes me sick",
      "skin crawl"]
    sentences:
      - "That is absolutely disgusting."
      - "Eww, there's a hair in my soup."
      - "the smell in that toilet made me gag"
      - "His behaviour makes my skin crawl."
      - "Inspectors described the kitchen as revolting."
      - "There were maggots all through the bin, I nearly threw up."
      - "Yuck, get it away from me."
      - "People who do that make me sick."
      - "I can't even look at it, it's all slimy and grey."
      - "She wrinkled her nose and pushed the plate away."
    counterexamples:
      - "Gross income rose last year."
      - "Blood doesn't bother me."
      - "The referee called a foul."
  shame:
    description: "The text expresses shame, embarrassment or feeling exposed as inadequate."
    terms: [
      "shame", "shamed", "shameful*", "shaming", "ashamed", "embarrass*", "humiliat*", "mortif*",
      "disgrace*", "blush", "blushed", "blushing", "cringe", "cringed", "cringing", "cringey",
      "awkward", "self-conscious", "sheepish*", "dishonor*", "dishonour*", "degraded", "degrading",
      "worthless", "inadequate", "unworthy", "stigma*", "ridiculed", "belittled", "red-faced",
      "indignity", "laughing stock", "lose face", "lost face", "show my face", "hang my head",
      "made a fool", "felt stupid", "feel stupid", "hate myself", "went red"]
    sentences:
      - "I'm so ashamed of myself."
      - "I wanted the ground to swallow me."
      - "just waved back at someone who wasn't waving at me, never going outside again"
      - "My face burned as they all laughed."
      - "Many conceal their debts out of embarrassment."
      - "I can't look anyone in the eye after that."
      - "It was the most humiliating moment of my life."
      - "I don't let people see where I live."
      - "I made a complete fool of myself."
      - "If they knew what I'm really like they'd be appalled."
    counterexamples:
      - "What a shame it rained."
      - "I'm not embarrassed in the least."
      - "The box is an awkward shape."
  guilt:
    description: "The text expresses remorse or self-blame for having done wrong."
    terms: [
      "guilt", "guilty", "guilt-ridden", "remorse*", "regret", "regrets", "regretted", "regretting",
      "regretful", "sorry", "apolog*", "repent*", "contrite", "contrition", "atone*", "confess*",
      "conscience", "culpab*", "penitent", "penance", "amends", "blameworthy", "rueful*",
      "self-blame", "my fault", "my bad", "my mistake", "blame myself", "blamed myself",
      "blaming myself", "forgive me", "forgive myself", "feel bad", "felt bad", "feel terrible",
      "feel awful", "shouldn't have", "should never have", "make it up to", "owe an apology",
      "i was wrong", "let you down"]
    sentences:
      - "I feel so guilty for shouting at her."
      - "It's my fault and I'm sorry."
      - "still feel bad about bailing on you"
      - "I should have been there when he needed me."
      - "The defendant expressed sincere remorse."
      - "I lied to them and it's eating me up."
      - "Please forgive me, I never should have said it."
      - "How can I make it up to you?"
      - "My conscience won't leave me alone."
      - "I keep thinking that if I'd checked, nobody would have been hurt."
    counterexamples:
      - "I have no regrets and nothing to apologise for."
      - "Sorry, which way is the station?"
      - "It's entirely your fault."
  surprise:
    description: "The text expresses astonishment at something unexpected."
    terms: [
      "surpris*", "astonish*", "astound*", "amazed", "amazement", "shock", "shocked", "shocking",
      "stunned", "startl*", "unexpected*", "unbelievabl*", "speechless", "flabbergast*",
      "dumbfound*", "gobsmacked", "staggered", "wow", "whoa", "woah", "omg", "gasp*", "suddenly",
      "unforeseen", "disbelief", "incredulous", "bombshell", "no way", "can't believe",
      "couldn't believe", "out of the blue", "out of nowhere", "taken aback", "caught off guard",
      "jaw dropped", "who knew", "never expected", "didn't expect", "blown away"]
    sentences:
      - "Wow, I did not see that coming!"
      - "Wait, what? They're married?"
      - "no way, you're kidding me"
      - "I was astonished to find the door open."
      - "The result took analysts completely by surprise."
      - "My jaw dropped."
      - "Out of nowhere, he turned up after ten years."
      - "I can't believe how tall you've got!"
      - "Huh, who knew it could do that?"
      - "She gasped when the lights came on and everyone jumped out."
    counterexamples:
      - "It was no surprise to anyone."
      - "The shock absorbers are worn."
      - "Everything went as expected."
  gratitude:
    description: "The text expresses thanks or appreciation."
    terms: [
      "thank", "thanks", "thanked", "thanking", "thankful*", "thankyou", "grateful*", "gratitude",
      "appreciate", "appreciated", "appreciates", "appreciation", "appreciative", "indebted",
      "obliged", "blessed", "blessing", "blessings", "thx", "thanx", "ty", "tysm", "cheers",
      "kudos", "lifesaver", "godsend", "thank you", "many thanks", "owe you", "means a lot",
      "meant a lot", "means the world", "so kind", "very kind", "lucky to have", "fortunate",
      "shout out", "hats off", "couldn't have done it without", "much obliged"]
    sentences:
      - "Thank you so much for your help."
      - "I'm grateful for every one of you."
      - "tysm, you're a lifesaver"
      - "I couldn't have done it without you."
      - "We gratefully acknowledge the support of our volunteers."
      - "It means a lot that you came."
      - "I'm so lucky to have neighbours like these."
      - "I really appreciate the lift."
      - "I owe you one."
      - "That was so kind of her, I'll never forget it."
    counterexamples:
      - "Thanks to the strike, we were stranded."
      - "The house has appreciated in value."
      - "Thanks for nothing."
  love:
    description: "The text expresses love, affection or tender attachment."
    terms: [
      "love", "loved", "loves", "loving", "lovingly", "beloved", "adore", "adored", "adores",
      "adoring", "adoration", "affection*", "cherish*", "darling", "sweetheart", "sweetie", "honey",
      "dear", "dearest", "dearly", "devoted", "devotion", "fond", "fondly", "fondness",
      "tenderness", "tenderly", "romance", "romantic*", "smitten", "infatuat*", "soulmate*",
      "cuddl*", "hug", "hugs", "hugged", "kiss", "kissed", "kisses", "kissing", "snuggl*", "crush",
      "valentine*", "ily", "xoxo", "<3", "in love", "my heart", "care about", "fell for"]
    sentences:
      - "I love you with all my heart."
      - "She means everything to me."
      - "ten years in and he still gives me butterflies ❤️"
      - "I adore my little niece."
      - "Their letters reveal a deep and lasting affection."
      - "I could watch you sleep for hours, my darling."
      - "I think I'm falling for him."
      - "Home is wherever you are."
      - "He kissed her forehead and held her close."
      - "I never knew I could care this much about anyone until my son was born."
    counterexamples:
      - "I don't love him any more."
      - "The score was thirty-love."
      - "Dear Sir or Madam, please find the form enclosed."
  pride:
    description: "The text expresses pride in oneself or in someone close."
    terms: [
      "proud", "prouder", "proudest", "proudly", "pride", "prided", "prides", "accomplished",
      "accomplishment*", "triumphant*", "self-respect", "self-esteem", "dignity", "honored",
      "honoured", "boast*", "brag", "bragged", "bragging", "smug", "chuffed", "swagger*", "gloat*",
      "vindicated", "self-made", "earned it", "nailed it", "crushed it", "smashed it", "i did it",
      "we did it", "pleased with myself", "head held high", "stand tall", "show off", "showing off",
      "pat on the back", "personal best", "that's my girl", "that's my boy", "all by myself",
      "my greatest"]
    sentences:
      - "I'm so proud of you."
      - "I built that with my own two hands."
      - "not to brag but I absolutely smashed it"
      - "That's my daughter up there on the stage!"
      - "We take great pride in our craftsmanship."
      - "I walked out with my head held high."
      - "One year sober, and I did that myself."
      - "He beamed as he showed us his medal."
      - "I'm pretty pleased with myself today."
      - "Look how far our little club has come."
    counterexamples:
      - "I'm not proud of what I did."
      - "A pride of lions lay in the shade."
      - "The screw stands proud of the surface."
  loneliness:
    description: "The text expresses feeling alone, left out or cut off from others."
    terms: [
      "lonely", "lonelier", "loneliest", "loneliness", "lonesome", "alone", "isolated", "isolation",
      "friendless", "loner", "solitary", "abandoned", "forsaken", "excluded", "ignored", "unwanted",
      "unloved", "outcast*", "outsider*", "alienat*", "disconnected", "estranged", "homesick*",
      "ostraci*", "shunned", "neglected", "rejected", "forgotten", "left out", "left behind",
      "by myself", "on my own", "no friends", "nobody cares", "no one cares", "no one to",
      "nobody to", "cut off", "don't belong", "don't fit in"]
    sentences:
      - "I feel so lonely."
      - "Nobody has called in weeks."
      - "everyone's out together and I wasn't invited, again"
      - "I wish I had someone to talk to."
      - "Many older residents report feeling isolated."
      - "Even in a crowded room I feel invisible."
      - "Another birthday with just me and the television."
      - "I don't know a single soul in this city."
      - "The flat is so quiet since she left, and I talk to the walls."
      - "I don't fit in anywhere."
    counterexamples:
      - "I love having the house to myself."
      - "The cost alone rules it out."
      - "It was an isolated incident."
  hope:
    description: "The text expresses hope or optimism that things will turn out well."
    terms: [
      "hope", "hopes", "hoped", "hoping", "hopeful*", "optimis*", "aspir*", "wish", "wishing",
      "dream", "dreams", "faith", "promising", "encouraging", "encouraged", "heartened", "upbeat",
      "expectant", "someday", "believe", "look forward", "looking forward", "fingers crossed",
      "bright side", "brighter", "silver lining", "get better", "gets better", "better days",
      "looking up", "will work out", "will be okay", "will be fine", "with luck", "with any luck",
      "fresh start", "new beginning", "don't give up", "not giving up", "still a chance"]
    sentences:
      - "I really hope it works out."
      - "Things are going to get better, I can feel it."
      - "fingers crossed for good news tomorrow 🤞"
      - "There's still a chance, and I'm holding on to it."
      - "Researchers are optimistic about the new treatment."
      - "Next year will be our year."
      - "For the first time in ages I can see a way forward."
      - "Hopefully she'll be home by spring."
      - "One day we'll have a place of our own."
      - "Don't give up, brighter days are coming."
    counterexamples:
      - "There's no hope left."
      - "Hope Street is closed to traffic."
      - "I had a strange dream last night."
  care:
    description: "The text is about caring for and protecting others, or about cruelty and harm to them."
    terms: [
      "care", "cared", "cares", "caring", "compassion*", "kindness", "kindly", "empath*",
      "sympath*", "nurtur*", "protect*", "comfort", "comforted", "comforting", "gentle", "mercy",
      "merciful", "shelter*", "rescue*", "help", "helped", "helping", "charity", "humane",
      "tenderness", "vulnerable", "suffer*", "harm", "harmed", "harmful", "harming", "harms",
      "hurt", "hurting", "cruel*", "abuse*", "abusive", "brutal*", "violen*", "tortur*", "neglect*",
      "bully", "bullied", "bullying", "victim*", "attack*", "kill", "killed", "wounded", "inhumane",
      "callous*", "heartless", "mistreat*", "look after", "looked after"]
    sentences:
      - "We have to protect those who can't protect themselves."
      - "It's cruel to leave a dog chained up like that."
      - "she sat with me all night when I was ill, kindest person alive"
      - "Nobody should have to suffer like this."
      - "The policy will cause serious harm to vulnerable children."
      - "Let me take care of you."
      - "They beat him and left him in the road."
      - "Volunteers brought blankets and soup to the survivors."
      - "Stop it, you're hurting her!"
      - "Be gentle with people, you don't know what they're carrying."
    counterexamples:
      - "I don't care which film we see."
      - "What kind of bread is it?"
      - "Check the care label before washing."
  fairness:
    description: "The text is about justice, equal treatment and honesty, or about cheating and unfairness."
    terms: [
      "fair", "fairly", "fairness", "fairer", "unfair*", "justice", "injustice*", "unjust*",
      "equal", "equally", "equality", "unequal*", "inequalit*", "equit*", "inequit*", "rights",
      "impartial*", "unbiased", "bias", "biased", "discriminat*", "prejudic*", "cheat*", "fraud*",
      "scam", "scams", "scammed", "swindl*", "rigged", "exploit*", "deserve*", "undeserved",
      "honest", "honesty", "dishonest*", "favoritism", "favouritism", "nepotism", "reciproc*",
      "hypocri*", "bribe*", "steal", "stealing", "stole", "freeload*", "double standard",
      "double standards", "ripped off", "fair share", "level playing field"]
    sentences:
      - "It's not fair that she gets paid less for the same job."
      - "Everyone should get an equal share."
      - "he copied the answers and still got top marks?? rigged"
      - "The same rules should apply to rich and poor."
      - "The tribunal found that the applicant had suffered discrimination."
      - "I did half the work, so I deserve half the credit."
      - "They cheated pensioners out of their savings."
      - "Let's take turns so nobody loses out."
      - "Justice was finally done."
      - "You can't just jump the queue when we've all waited."
    counterexamples:
      - "She has fair hair."
      - "We went to the county fair."
      - "Let x equal five."
  loyalty:
    description: "The text is about standing by one's group or people, or about betraying them."
    terms: [
      "loyal*", "disloyal*", "allegiance*", "faithful", "unfaithful", "fidelity", "devoted",
      "devotion", "solidarity", "unity", "united", "patriot*", "unpatriotic", "homeland",
      "comrade*", "brotherhood", "sisterhood", "ally", "allies", "tribe", "clan", "betray*",
      "traitor*", "treason*", "treacher*", "backstab*", "turncoat*", "defector*", "deserter*",
      "deserted", "sellout*", "snitch*", "renegade*", "sacrifice*", "stand by", "stood by",
      "stick together", "stuck by", "have your back", "got your back", "one of us", "our own",
      "sold out", "switched sides", "turned on us"]
    sentences:
      - "I'll stand by my team, win or lose."
      - "He betrayed his own people."
      - "we don't rat on each other, ever"
      - "Family comes first, no matter what."
      - "Citizens pledged allegiance to their country."
      - "After all we did for her she went over to our rivals."
      - "I've got your back."
      - "You're either with us or against us."
      - "They stuck together through the whole strike."
      - "My closest friend stabbed me in the back."
    counterexamples:
      - "The tickets sold out in an hour."
      - "It's a faithful copy of the painting."
      - "Please stand by for an announcement."
  authority:
    description: "The text is about respect for rules, leaders and tradition, or about defying them."
    terms: [
      "authorit*", "obey*", "obedien*", "disobe*", "respect", "respected", "respectful*",
      "disrespect*", "duty", "duties", "law", "laws", "lawful", "unlawful", "lawless*", "illegal*",
      "rules", "tradition*", "hierarch*", "elder", "elders", "superiors", "leader", "leaders",
      "leadership", "command", "commands", "orders", "discipline*", "comply", "complied",
      "compliance", "defer", "deference", "submit", "permission", "police", "rebel*", "defy",
      "defied", "defying", "defiance", "defiant*", "insubordinat*", "mutiny", "riot*", "anarch*",
      "subver*", "revolt", "insolen*", "undermin*", "law and order", "talk back"]
    sentences:
      - "Children should respect their elders."
      - "Orders are orders."
      - "he told the headteacher to get lost, zero respect"
      - "Without law and order society falls apart."
      - "All personnel must comply with the commander's instructions."
      - "We do it this way because our forefathers did."
      - "The crowd defied the curfew and the police."
      - "Don't you talk back to your mother."
      - "It's not my place to question the judge."
      - "They refused to obey and tried to overthrow the captain."
    counterexamples:
      - "She's an authority on beetles."
      - "I ordered a salad."
      - "In that respect they're similar."
  purity:
    description: "The text is about sanctity, cleanliness and decency, or about defilement and degradation."
    terms: [
      "pure", "purity", "purif*", "impure", "impurit*", "sacred", "sanctity", "holy", "holiness",
      "unholy", "chaste", "chastity", "modesty", "virtue", "virtuous", "innocence", "wholesome",
      "decency", "indecen*", "cleanse*", "unclean", "pristine", "immaculate", "abstinen*", "sin",
      "sins", "sinful", "defile*", "desecrat*", "profan*", "sacrileg*", "blasphem*", "taint*",
      "contaminat*", "pollut*", "filth", "filthy", "dirty", "deprav*", "degenera*", "degrad*",
      "pervert*", "perversion*", "obscen*", "lewd", "vulgar", "unnatural", "debauch*",
      "abomination*", "disgusting", "corrupting"]
    sentences:
      - "The body is a temple and should be kept pure."
      - "They desecrated the graves."
      - "that stuff is depraved filth and it rots your soul"
      - "Marriage is sacred."
      - "Worshippers must be ritually cleansed before entering."
      - "It's unnatural and it's a sin."
      - "She saved herself for her wedding night."
      - "I felt tainted just being in that place."
      - "Take off your shoes, this is holy ground."
      - "Is there no decency left? It's obscene."
    counterexamples:
      - "It was pure luck."
      - "Holy cow, that's big."
      - "I need to clean up my inbox."
