// An import may point only at its own folder under src/, or at one listed above it.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

const LAYERS = 'protocol process store workspace agents runtime testing client server cli web'.split(' ');
const FOR_THE_PAGE = ['protocol', 'client', 'web'];

const layerOf = (path) => path.split(sep)[0];
const mayImport = (from, to) =>
  from === 'web' ? FOR_THE_PAGE.includes(to) : LAYERS.includes(to) && LAYERS.indexOf(to) <= LAYERS.indexOf(from);

const faults = readdirSync('src', { recursive: true })
  .filter((path) => /\.tsx?$/.test(path) && !/\.test\.tsx?$/.test(path))
  .flatMap((path) =>
    [...readFileSync(join('src', path), 'utf8').matchAll(/(?:from|import)[ (]'(\.[^']+\.tsx?)'/g)]
      .map(([, target]) => join(dirname(path), target))
      .filter((target) => !mayImport(layerOf(path), layerOf(target)))
      .map((target) => `src/${path} must not import src/${target}`),
  );

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
