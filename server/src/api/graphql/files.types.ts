import { Field, Float, Int, ObjectType } from '@nestjs/graphql';
import { OptionalText } from './fields.js';
import { orRefusal } from './refusal.type.js';

@ObjectType()
class FolderEntry {
  @Field() name!: string;
  @Field({ description: 'folder, file, link or other' }) kind!: string;
}

@ObjectType()
export class WorktreeFolder {
  @Field() path!: string;
  @Field(() => [FolderEntry], { description: 'Folders first, and then by name.' }) entries!: FolderEntry[];
  @Field(() => Int) total!: number;
}

@ObjectType()
export class WorktreeFile {
  @Field() path!: string;
  @Field({ description: 'text, binary, too_large, not_utf8, link or other' }) kind!: string;
  @Field(() => Float) bytes!: number;
  @OptionalText('Without the byte order mark and the CR of CRLF, which a save puts back.') text!: string | null;
  @OptionalText('Pass it to `saveFile`.') version!: string | null;
  @OptionalText('Why there is no text.') note!: string | null;
}

@ObjectType()
export class FileChange {
  @Field() path!: string;
  @OptionalText('Of the file that was written, if one was.') version!: string | null;
}

@ObjectType()
export class WorktreePlace {
  @Field() path!: string;
  @Field({ description: "The machine's own name for itself." }) host!: string;
  @OptionalText('Whom Sluice runs as there.') user!: string | null;
  @OptionalText("In a team, the worker's name.") worker!: string | null;
}

export const FileChangeResult = orRefusal('FileChangeResult', FileChange);
export const WorktreePlaceResult = orRefusal('WorktreePlaceResult', WorktreePlace);
