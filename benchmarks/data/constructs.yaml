lexprism: 1
name: constructs
description: Model-written definitions, as brief as a user might type them. No training category has these names.
categories:
  change_talk:
    sentences:
      - I want to change this habit.
      - I could cut down if I tried.
      - I need to do something about it, because it is harming me.
      - I am going to start next week.
  advice:
    terms: [advice, suggest, recommend, you should, you could try]
    sentences:
      - I would recommend trying this instead.
      - It is important that you take it every day.
