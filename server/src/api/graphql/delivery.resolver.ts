import { Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { deliveryOf } from '../../protocol/settings/delivery.js';
import { Board } from './board.types.js';
import { DeliverySettings } from './delivery.types.js';

@Resolver(() => Board)
export class DeliveryResolver {
  @ResolveField(() => DeliverySettings)
  delivery(@Parent() board: Board): DeliverySettings {
    return deliveryOf(board);
  }
}
