import { Args, Field, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { asId, denyAdmin, type Actor } from '../../protocol/actor.js';
import { parseYaml } from '../../protocol/documents/yaml.js';
import { convertKandev } from '../../protocol/kandev/convert.js';
import { namesIn } from '../../protocol/kandev/format.js';
import { Caller } from './caller.js';
import { OptionalArg, OptionalText } from './fields.js';
import { orThrow } from './refusal.type.js';

@ObjectType({ description: "Something in Kandev's file that has no equivalent." })
class KandevLoss {
  @OptionalText('Null for the workflow as a whole.') step!: string | null;
  @Field() what!: string;
  @Field() instead!: string;
}

@ObjectType()
class KandevConversion {
  @Field(() => [String], { description: 'Of the workflows in the file.' }) names!: string[];
  @OptionalText('A workflow file. Null while the file holds several, and none is picked.') yaml!: string | null;
  @Field(() => [KandevLoss]) losses!: KandevLoss[];
}

@Resolver()
export class KandevResolver {
  @Query(() => KandevConversion, { description: "For the board's admins. It changes nothing." })
  convertKandev(
    @Caller() actor: Actor,
    @Args('key') key: string,
    @Args('text', { description: "Kandev's portable file, as YAML or JSON." }) text: string,
    @OptionalArg('fileName', String, 'What to call it in an error.') fileName?: string | null,
    @OptionalArg('pick', String, 'The name or number of one of its workflows.') pick?: string | null,
  ): KandevConversion {
    const document = orThrow(denyAdmin(actor, asId(key)) ?? parseYaml(text, fileName ?? 'kandev.yaml'));
    const names = namesIn(document);
    if (names.length > 1 && !pick) return { names, yaml: null, losses: [] };
    return { names, ...orThrow(convertKandev(document, pick)) };
  }
}
