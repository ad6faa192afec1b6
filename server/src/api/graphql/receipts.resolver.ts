import { Args, Field, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { Receipts } from '../../app/receipts/receipts.js';
import type { Actor } from '../../protocol/actor.js';
import { Caller } from './caller.js';
import { orThrow } from './refusal.type.js';

@ObjectType({ description: 'An Ed25519 key that verifies receipts.' })
class PublicKey {
  @Field({ description: "The `keyid` of its signatures: the SHA-256 of the key's DER form." }) id!: string;
  @Field() pem!: string;
}

@ObjectType({ description: 'What a landed card was proven by. It never changes.' })
class Receipt {
  @Field({ description: 'An in-toto statement in a DSSE envelope, as one line of JSON.' }) envelope!: string;
  @Field({ description: 'The key that it was signed with.' }) key!: PublicKey;
}

@Resolver()
export class ReceiptsResolver {
  constructor(private readonly receipts: Receipts) {}

  @Query(() => Receipt)
  async receipt(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Receipt> {
    return orThrow(await this.receipts.of(actor, cardId));
  }

  @Query(() => PublicKey, { description: 'The key that new receipts are signed with.' })
  async receiptKey(): Promise<PublicKey> {
    return orThrow(await this.receipts.publicKey());
  }
}
