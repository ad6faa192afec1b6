import { GOOD_CHANGE, SHOP } from './repository.js';
import { ANYWHERE, PLAN, STORY } from './sample.js';
import { build, DILIGENT, move, scene } from './scenes.js';

// A small web shop with a preview command, and a card that changes its page.

const SERVER = `import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { heading } from 'theme';
createServer(({ url }, response) => {
  if (url === '/away') return response.writeHead(302, { location: readFileSync('away.txt', 'utf8') }).end();
  if (url !== '/') return response.writeHead(404).end();
  response.setHeader('content-type', 'text/html');
  response.end(readFileSync('src/cart.html', 'utf8').replace('HEADING', heading).replace('SECRET', process.env.SHOP_KEY));
}).listen(process.env.PORT, '127.0.0.1');
`;

const INSTALL = `mkdir -p node_modules/theme && echo "exports.heading = 'Your cart'" > node_modules/theme/index.js`;

export const webShop = (config = {}, files = {}) => ({
  ...SHOP,
  '.gitignore': 'node_modules\n',
  '.sluice/config.yaml': JSON.stringify({ setup: INSTALL, preview: 'node serve.js', ...config }),
  'serve.js': SERVER,
  'src/cart.html': '<h1>HEADING</h1>',
  ...files,
});

const CART = `<!doctype html><meta name="viewport" content="width=device-width">
<body style="font: 20px sans-serif; max-width: 30rem; margin: 4rem auto; padding: 1rem">
<h1>HEADING</h1>
<form onsubmit="total.textContent = 'Total: ' + (20 - percent.value / 5).toFixed(2); return false">
  <label>Discount <input id="percent"></label> <button>Apply</button>
</form>
<p id="total">Total: 20.00</p>
<script>console.error('No coupons for SECRET'); fetch('/coupons')</script>`;

export const CART_CARD = { story: STORY, plan: { ...PLAN, ...ANYWHERE, verify: PLAN.verify.slice(0, 1) } };

export const browse = (...steps) => ({ call: 'browse', with: { steps } });

export const TRY_A_DISCOUNT = [
  { do: 'open', value: '/' },
  { do: 'fill', on: 'textbox "Discount"', value: '10' },
  { do: 'click', on: 'button "Apply"' },
  { do: 'wait', value: 'Total: 18.00' },
  { do: 'screenshot', value: '10% off gives 18.00' },
];

/** Every lane is done well, and QA takes these turns. */
export const scriptWithQa = (...turns) => [
  scene('dev', [...build({ ...GOOD_CHANGE, 'src/cart.html': CART }), move('review')]),
  { ...scene('review', ...turns), specialist: 'qa-frontend' },
  ...DILIGENT,
];
