import { useMemo, useState } from 'react';
import type { FileEdit } from '../../protocol/tools.ts';
import { plural } from '../ui/format.ts';
import { DiffLines, DiffStat } from './DiffLines.tsx';
import { countChanges, diffOfEdit } from './diff.ts';
import { revealHidden } from './hidden-characters.ts';

const FIRST_BLOCKS = 4;

export function EditDiff({ edit }: { edit: FileEdit }) {
  const blocks = useMemo(() => diffOfEdit(edit), [edit]);
  const [limit, setLimit] = useState(FIRST_BLOCKS);
  const hidden = blocks.slice(limit).reduce((count, { lines }) => count + lines.length, 0);
  return (
    <div className="sheet">
      <div className="sheet-title">
        <span>{revealHidden(edit.path)}</span>
        <DiffStat {...countChanges(blocks)} />
      </div>
      {blocks.slice(0, limit).map((block) => (
        <DiffLines key={block.lines[0]?.index} block={block} path={edit.path} />
      ))}
      {hidden > 0 && (
        <button type="button" className="sheet-more" onClick={() => setLimit(limit * 4)}>
          Show more ({plural(hidden, 'line')} left)
        </button>
      )}
    </div>
  );
}
