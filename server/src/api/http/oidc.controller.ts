import { Controller, Get, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ProviderSignIn } from '../../app/accounts/provider-sign-in.js';
import { forbidden, Refusal } from '../../protocol/refusal.js';
import { refuse } from './errors.js';
import { Site } from './site.js';
import { textsIn, Visitors } from './visitors.js';

/** The cookie that tells the sign-in page why. In the address, anyone could put words in Sluice's mouth. */
export const PROVIDER_REFUSAL = 'sluice_refusal';

/** The cookie that holds a trip to the provider, so that only the browser that began it can end it. */
const TRIP = 'sluice_trip';
const TRIP_MS = 15 * 60_000;
/** A browser drops a cookie of more than 4 KB. */
const MAX_PLACE_LENGTH = 1000;

const NO_TRIP = forbidden('That sign-in took too long, or began in another browser or at another address. Try again.');

@Controller('auth/oidc')
export class OidcController {
  constructor(
    private readonly provider: ProviderSignIn,
    private readonly visitors: Visitors,
    private readonly site: Site,
  ) {}

  /** `place` is the query of the page to come back to. */
  @Post('start')
  async start(@Res() reply: FastifyReply): Promise<FastifyReply> {
    const { place, ...errand } = textsIn(reply.request.body, 'code', 'name', 'place');
    const begun = await this.provider.begin(errand);
    if (begun instanceof Refusal) return refuse(reply, begun);
    const trip = new URLSearchParams({ ...errand, ...begun.challenge });
    if (encodeURIComponent(place.toWellFormed()).length <= MAX_PLACE_LENGTH) trip.set('place', place);
    this.site.setCookie(reply, trip.toString(), TRIP_MS, TRIP);
    return reply.code(200).send({ url: begun.url });
  }

  @Get('callback')
  async callback(@Res() reply: FastifyReply): Promise<FastifyReply> {
    const { request } = reply;
    const kept = Object.fromEntries(new URLSearchParams(this.site.cookie(request, TRIP)));
    const { place, ...trip } = textsIn(kept, 'code', 'name', 'place', 'state', 'nonce', 'verifier');
    const { searchParams: answer } = new URL(request.url, 'http://localhost');
    const isAwaited = trip.state !== '' && answer.get('state') === trip.state;
    const outcome = isAwaited
      ? await this.provider.finish(answer.toString(), trip, await this.visitors.of(request))
      : NO_TRIP;
    if (isAwaited) void this.site.clearCookie(reply, TRIP);

    const back = place ? `/?${new URLSearchParams(place).toString()}` : '/';
    if (!(outcome instanceof Refusal)) return reply.redirect(back + this.visitors.admit(reply, outcome), 303);
    const again = trip.code ? `/?view=join#${encodeURIComponent(trip.code)}` : back;
    this.site.setCookie(reply, outcome.message, 60_000, PROVIDER_REFUSAL);
    return reply.redirect(again, 303);
  }
}
