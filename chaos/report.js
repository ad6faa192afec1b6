import { table } from '../server/dist/cli/output.js';
import { BLOWS } from './blows.js';

const CHECKS = {
  done: 'Every card lands without help',
  landed: 'Every card lands exactly once',
  writes: 'No acknowledged write is lost',
  order: 'No card enters Dev before its dependency has landed',
  told: 'Every landing has a receipt and one webhook message',
  twice: 'No card is worked twice at once',
  files: 'No uncommitted file is lost',
  resume: 'Work goes on in time after each blow',
  exit: 'The server ends only when told to',
  processes: 'No process is left',
};

/** Tells of each blow and violation as it happens, and sums up. */
export class Report {
  violations = [];
  blows = [];
  runs = [];
  cards = 0;
  done = 0;
  capsReached = 0;
  #began = performance.now();

  violation(check, text) {
    this.violations.push(check);
    this.#say(`VIOLATION (${check}): ${text}`);
  }

  blow(blow) {
    this.blows.push(blow);
    const outcome = blow.hit ? `work went on in ${blow.seconds.toFixed(1)} s` : 'missed';
    this.#say(`${blow.name}: ${outcome}, ${blow.finished} cards finished`);
  }

  summary({ writer, witness, drafts }, { seed }) {
    const kinds = BLOWS.map(({ name }) => {
      const dealt = this.blows.filter((blow) => blow.name === name);
      const times = dealt.flatMap(({ hit, seconds }) => (hit ? [seconds] : [])).sort((a, b) => a - b);
      const [median, longest] = [times[times.length >> 1], times.at(-1)].map((time) => time?.toFixed(1) ?? '');
      return [name, String(times.length), String(dealt.length - times.length), median, longest];
    });
    const checks = Object.entries(CHECKS).map(([check, claim]) => [
      claim,
      String(this.violations.filter((one) => one === check).length),
    ]);
    const hits = this.blows.filter(({ hit }) => hit).length;
    return `
${table([['Blow', 'Hit', 'Missed', 'Median s', 'Longest s'], ...kinds])}

Acknowledged writes: ${writer.cards.length} cards and ${writer.comments.length} comments. ${writer.unanswered} more were not acknowledged.
Agents seen: ${witness.lives}. Runs: ${this.runs.map(({ state, count }) => `${count} ${state}`).join(', ')}.
Uncommitted files at a blow: ${drafts.count}. Cards retried after a cap was used up: ${this.capsReached}.

${table([['Check', 'Violations'], ...checks])}

${this.violations.length > 0 ? 'FAILED' : 'Passed'}: ${this.done} of ${this.cards} cards landed through ${hits} blows in ${this.#seconds} s, with seed ${seed}.`;
  }

  get #seconds() {
    return Math.round((performance.now() - this.#began) / 1000);
  }

  #say(text) {
    console.log(`${String(this.#seconds).padStart(5)} s  ${text}`);
  }
}
