import { graphql } from '../../graphql/graphql';

export const RECEIPT = graphql(`
  query Receipt($cardId: String!) {
    receipt(cardId: $cardId) {
      envelope
    }
  }
`);

export const RECEIPT_KEY = graphql(`
  query ReceiptKey {
    receiptKey {
      pem
    }
  }
`);
