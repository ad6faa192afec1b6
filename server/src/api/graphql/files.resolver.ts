import { Args, Int, Mutation, Query, Resolver } from '@nestjs/graphql';
import { WorktreeFiles } from '../../app/files/worktree.files.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { OptionalArg } from './fields.js';
import {
  FileChangeResult,
  WorktreeFile,
  WorktreeFolder,
  WorktreePlace,
  WorktreePlaceResult,
  type FileChange,
} from './files.types.js';
import { orThrow } from './refusal.type.js';

const PathArg = () => Args('path', { description: "From the worktree's top." });

/** All of these need the terminal permission, and make the card's worktree if it has none. */
@Resolver()
export class FilesResolver {
  constructor(private readonly files: WorktreeFiles) {}

  @Query(() => WorktreeFolder)
  async worktreeFolder(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @OptionalArg('path', String, "From the worktree's top, which is the default.") path?: string | null,
    @OptionalArg('skip', Int, 'How many entries to pass over.') skip?: number | null,
    @OptionalArg('first', Int, '500 by default, and at most 20,000.') first?: number | null,
  ): Promise<WorktreeFolder> {
    const errand = { do: 'list', path: path ?? '', skip: skip ?? 0, first: first ?? 500 } as const;
    return orThrow(await this.files.run(actor, cardId, errand));
  }

  @Query(() => WorktreeFile)
  async worktreeFile(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @PathArg() path: string,
  ): Promise<WorktreeFile> {
    return orThrow(await this.files.run(actor, cardId, { do: 'read', path }));
  }

  @Query(() => WorktreePlace)
  async worktreePlace(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<WorktreePlace> {
    return orThrow(await this.files.locate(actor, cardId));
  }

  @Mutation(() => WorktreePlaceResult, { description: 'Records that the caller works there with their own editor.' })
  openInEditor(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<WorktreePlace | Refusal> {
    return this.files.openInEditor(actor, cardId);
  }

  @Mutation(() => FileChangeResult, { description: "Replaces the text of a file in the card's worktree." })
  saveFile(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @PathArg() path: string,
    @Args('text') text: string,
    @Args('replaces', { description: 'The version that was read. Any other is a conflict.' }) replaces: string,
  ): Promise<FileChange | Refusal> {
    return this.files.run(actor, cardId, { do: 'save', path, text, replaces });
  }

  @Mutation(() => FileChangeResult, { description: 'It makes the folders on the way, and replaces nothing.' })
  createFile(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args('path', { description: "From the worktree's top. With a / at its end, it is a folder." }) path: string,
    @OptionalArg('text', String) text?: string | null,
  ): Promise<FileChange | Refusal> {
    return this.files.run(actor, cardId, { do: 'create', path, isFolder: path.endsWith('/'), text: text ?? '' });
  }

  @Mutation(() => FileChangeResult, { description: 'Or a folder. It replaces nothing.' })
  renameFile(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @PathArg() path: string,
    @Args('to') to: string,
  ): Promise<FileChange | Refusal> {
    return this.files.run(actor, cardId, { do: 'rename', path, to });
  }

  @Mutation(() => FileChangeResult, { description: 'Or a folder, with all that it holds. A checkpoint comes first.' })
  deleteFile(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @PathArg() path: string,
  ): Promise<FileChange | Refusal> {
    return this.files.run(actor, cardId, { do: 'delete', path });
  }
}
