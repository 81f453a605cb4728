# The harbour
en:
  shared: &shared
    sail: Set sail # a button
    name: &name "The \"Gull\""
  boat:
    <<: *shared
    title: *name
    owner: 'It''s %{name}''s boat'
    brand: Blue Harbour # do not translate
    open: yes
    kind: :sloop
    folded: >-
      The tide turns at noon,
      so be back early.

      Mind the rocks.
    literal: |
      Keep to the right.
        Watch the buoys.

    long: A plain text
      over two lines
    winds: [Light breeze, Strong gale]
    count:
      zero: No boats
      one: One boat
      other: "%{count} boats"
    crew: {one: "%{count} sailor", other: "%{count} sailors"}
