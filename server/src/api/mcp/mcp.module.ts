import { Module } from '@nestjs/common';
import { BoardsModule } from '../../app/boards/boards.module.js';
import { CardsModule } from '../../app/cards/cards.module.js';
import { GraphModule } from '../../app/graph/graph.module.js';
import { LessonsModule } from '../../app/lessons/lessons.module.js';
import { PreviewsModule } from '../../app/previews/previews.module.js';
import { RunsModule } from '../../app/runs/runs.module.js';
import { TerminalsModule } from '../../app/terminals/terminals.module.js';
import { McpEndpoint } from './mcp.endpoint.js';
import { Toolbox } from './toolbox.js';

@Module({
  imports: [BoardsModule, CardsModule, GraphModule, LessonsModule, PreviewsModule, RunsModule, TerminalsModule],
  providers: [McpEndpoint, Toolbox],
})
export class McpModule {}
