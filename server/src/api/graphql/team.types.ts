import { Field, Int, ObjectType } from '@nestjs/graphql';
import { OptionalText } from './fields.js';
import { orRefusal } from './refusal.type.js';

@ObjectType({ isAbstract: true })
class AccountInBrief {
  @Field() id!: string;
  @Field() name!: string;
  @Field() email!: string;
  @Field({ description: 'And so an admin of every board.' }) isServerAdmin!: boolean;
}

@ObjectType({ description: 'An account, as one board sees it.' })
export class Member extends AccountInBrief {
  @Field() role!: string;
}

@ObjectType()
class BoardRole {
  @Field() boardId!: string;
  @Field() role!: string;
}

@ObjectType()
export class Account extends AccountInBrief {
  @Field({ description: 'False if it signs in through the identity provider.' }) hasPassword!: boolean;
  @Field(() => [BoardRole]) roles!: BoardRole[];
}

@ObjectType()
export class Invitation {
  @Field() id!: string;
  @Field() email!: string;
  @Field() role!: string;
  @OptionalText('Null invites an admin of the whole server.') boardId!: string | null;
  @Field() madeBy!: string;
  @Field() expiresAt!: string;
}

@ObjectType()
export class NewInvitation extends Invitation {
  @Field({ description: 'Shown only this once. It works once, within 7 days.' }) url!: string;
}

@ObjectType()
export class PasswordReset {
  @Field({ description: 'Shown only this once. It works once, within a day.' }) url!: string;
  @Field() expiresAt!: string;
}

@ObjectType({ description: 'A browser that is signed in.' })
export class BrowserSession {
  @Field() id!: string;
  @Field() browser!: string;
  @Field({ description: 'To the minute.' }) lastUsedAt!: string;
  @Field() isCurrent!: boolean;
}

@ObjectType()
export class EndedSessions {
  @Field(() => Int) count!: number;
}

export const AccountResult = orRefusal('AccountResult', Account);
export const MemberResult = orRefusal('MemberResult', Member);
export const InvitationResult = orRefusal('InvitationResult', Invitation);
export const NewInvitationResult = orRefusal('NewInvitationResult', NewInvitation);
export const PasswordResetResult = orRefusal('PasswordResetResult', PasswordReset);
export const EndedSessionsResult = orRefusal('EndedSessionsResult', EndedSessions);
