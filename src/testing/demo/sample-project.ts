import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

export const FLAWED_LINE = '  return items.reduce((sum, item) => sum + item.price, 0);';
export const FIXED_LINE = '  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);';

const FILES = {
  'home/.claude/settings.json': JSON.stringify({ permissions: { allow: ['Bash(node:*)'] } }),

  'tea-shop/cart.js': `function total(items) {
${FLAWED_LINE}
}

module.exports = { total };
`,

  'tea-shop/server.js': `const { createServer } = require('node:http');

const server = createServer((request, response) => {
  console.log(request.method, request.url);
  response.end('The sample shop of the Holdfast demo.\\n');
});
server.listen(0, '127.0.0.1', () => console.log('Ready on http://127.0.0.1:' + server.address().port));
`,

  'tea-shop/check.js': `const { watchFile } = require('node:fs');

function check() {
  delete require.cache[require.resolve('./cart.js')];
  const sum = require('./cart.js').total([{ price: 4, quantity: 3 }]);
  console.log('\\x1b[32m✓\\x1b[0m an empty cart costs nothing');
  console.log(sum === 12 ? '\\x1b[32m✓\\x1b[0m three tins cost 12' : '\\x1b[31m✗\\x1b[0m three tins cost 12, not ' + sum);
}

check();
if (process.argv.includes('--watch')) watchFile(__dirname + '/cart.js', { interval: 500 }, check);
`,
};

/** Writes the demo's project and home folder under `root`, and gives the project's path. */
export async function writeSampleProject(root: string): Promise<string> {
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const cwd = join(root, 'tea-shop');
  const env = { PATH: process.env.PATH, HOME: join(root, 'home') };
  const git = (...args: string[]) => promisify(execFile)('git', args, { cwd, env });
  try {
    await git('init', '--initial-branch=main');
    await git('add', '.');
    await git('-c', 'user.name=Holdfast demo', '-c', 'user.email=demo@localhost', 'commit', '-m', 'Start the shop');
  } catch {
    // Without git the demo lacks only its list of changes.
  }
  return cwd;
}
