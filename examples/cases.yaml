# Model-labelled. Where tools are rivals, the one worth keeping is expected.
- query: "What was in order ORD-104233?"
  expected: get_order
- query: "How was ORD-220918 paid for?"
  expected: get_order
- query: "Which orders has CUS-58210 placed since March?"
  expected: search_orders
- query: "Show every order of KET-STEEL-17 that is still being picked."
  expected: search_orders
- query: "ORD-310455 has not left the warehouse and the customer has changed their mind. Stop it."
  expected: cancel_order
- query: "ORD-310460 was placed twice by mistake a minute ago. Call it off."
  expected: cancel_order
- query: "Has CUS-11873 agreed to marketing emails?"
  expected: get_customer
- query: "Which addresses are saved on account CUS-40022?"
  expected: get_customer
- query: "Send ORD-418700 to 4 Mill Lane, Leeds LS1 4AB, GB instead. It has not shipped."
  expected: update_delivery_address
- query: "ORD-129004 arrived broken. Put the money back on the card."
  expected: refund_order
- query: "Give back 4.95 pounds on ORD-550132 because it came late."
  expected: refund_order
- query: "Put five pounds on account CUS-77310 as an apology."
  expected: grant_store_credit
- query: "Where is the parcel for ORD-602281?"
  expected: track_shipment
- query: "When will tracking number ZX4410098 arrive?"
  expected: track_shipment
- query: "The pan in ORD-733019 is the wrong item and the customer wants to send it back."
  expected: create_return
- query: "The customer needs a label to post back the faulty toaster from ORD-733250."
  expected: create_return
- query: "Do we sell a casserole dish that works on induction?"
  expected: search_products
- query: "How much are our linen tea towels?"
  expected: search_products
- query: "How many PAN-IRON-28 are left?"
  expected: check_stock
- query: "When is KNF-CHEF-20 due back in?"
  expected: check_stock
- query: "Log a new problem for CUS-90155: the website rejects their password."
  expected: create_ticket
- query: "Has anyone written in about ORD-845512 before?"
  expected: search_tickets
- query: "TCK-7741 reports a burn from a kettle handle. Pass it to product safety."
  expected: escalate_ticket
- query: "The bank has raised a chargeback on TCK-8102. Get the payments team on it."
  expected: escalate_ticket
- query: "Reply on TCK-6650 to say that the replacement lid is on its way."
  expected: send_email
- query: "What is our guidance on seasoning cast iron?"
  expected: search_help_articles
- query: "How long do trade customers have to return goods?"
  expected: search_help_articles
- query: "Is SPRING15 still good?"
  expected: check_discount_code
- query: "The customer needs the VAT receipt for ORD-901776 again."
  expected: resend_invoice
- query: "CUS-23004 wants a copy of everything we hold on them."
  expected: export_data
