- title: Show prices as dollars
  description: Receipts print 1999 where shoppers expect $19.99.
- title: Percentage discounts at checkout
  description: Marketing wants to run "10% off" campaigns.
  priority: high
- title: Free shipping over $50
