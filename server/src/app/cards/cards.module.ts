import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { BoardsModule } from '../boards/boards.module.js';
import { WebhooksModule } from '../webhooks/webhooks.module.js';
import { ArtifactsService } from './artifacts.service.js';
import { BoardJournal } from './board.journal.js';
import { BriefNotes } from './brief-notes.js';
import { CardDoor } from './card.door.js';
import { CardDrafts } from './card.drafts.js';
import { CardFeed } from './card.feed.js';
import { CardHistory } from './card.history.js';
import { CardProof } from './card.proof.js';
import { CardReader } from './card.reader.js';
import { CardSearch } from './card.search.js';
import { CardStore } from './card.store.js';
import { CardWatch } from './card.watch.js';
import { CardWorkers } from './card.workers.js';
import { CardsService } from './cards.service.js';
import { CheckpointStore } from './checkpoint.store.js';
import { Claims } from './claims.js';
import { Concerns } from './concerns.js';
import { FactGatherer } from './fact.gatherer.js';
import { GateStrips } from './gate.strips.js';
import { Goals } from './goals.js';
import { Guests } from './guests.js';
import { Handovers } from './handovers.js';
import { MovesService } from './moves.service.js';
import { PlansService } from './plans.service.js';
import { Parts } from './parts.js';
import { ReviewNotes } from './review-notes.js';
import { SentBatches } from './sent-batches.js';
import { Sight } from './sight.js';
import { TalkService } from './talk.service.js';
import { Visits } from './visits.js';
import { Workplaces } from './workplaces.js';
import { WorktreeKeeper } from './worktree.keeper.js';

const services = [
  CardDoor,
  CardFeed,
  CardStore,
  Concerns,
  FactGatherer,
  ArtifactsService,
  ReviewNotes,
  BriefNotes,
  SentBatches,
  CheckpointStore,
  WorktreeKeeper,
  Sight,
  CardWorkers,
  Workplaces,
  Visits,
  Guests,
  Handovers,
  Claims,
  Goals,
  Parts,
  CardsService,
  MovesService,
  PlansService,
  TalkService,
  CardReader,
  CardSearch,
  CardHistory,
  CardProof,
  CardDrafts,
  CardWatch,
  BoardJournal,
  GateStrips,
];

@Module({
  imports: [AccountsModule, BoardsModule, WebhooksModule],
  providers: services,
  exports: services,
})
export class CardsModule {}
