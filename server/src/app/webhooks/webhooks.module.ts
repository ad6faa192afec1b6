import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { Courier } from './courier.js';
import { MessageStore } from './message.store.js';
import { WebhookSender } from './sender.js';
import { Subscriptions } from './subscriptions.js';
import { TargetStore } from './target.store.js';
import { WebhookLog } from './webhook.log.js';
import { WebhooksService } from './webhooks.service.js';

@Module({
  imports: [BoardsModule],
  providers: [Courier, MessageStore, Subscriptions, TargetStore, WebhookLog, WebhookSender, WebhooksService],
  exports: [Subscriptions, WebhookLog, WebhookSender, WebhooksService],
})
export class WebhooksModule {}
