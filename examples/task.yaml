# Questions for `context-rent sweep`. An answer passes when it contains what is expected, in any letter case.
version: 1
questions:
  - question: Which online kitchenware shop do you answer tickets for?
    expected: Copper Larder
  - question: What must you check before you promise anything?
    expected: order
  - question: Whose details must you never show to another?
    expected: customer
  - question: Besides brief, how should you be?
    expected: warm
  - question: Before you close a ticket, what do you leave for whoever picks it up?
    expected: note
  - question: Besides what was done, what do you say before you close a ticket?
    expected: next
