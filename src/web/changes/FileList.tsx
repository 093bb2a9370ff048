import { type KeyboardEvent, useId, useRef } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import type { ChangedFile } from '../../protocol/workspace.ts';
import { DiffStat } from '../content/DiffLines.tsx';
import { revealHidden } from '../content/hidden-characters.ts';
import { baseName } from '../ui/format.ts';
import { indexAfterKey } from './index-after-key.ts';

interface FileListProps {
  files: ChangedFile[];
  shown: ChangedFile;
  onShow(file: ChangedFile): void;
}

export function FileList({ files, shown, onShow }: FileListProps) {
  const id = useId();
  const list = useRef<VirtualizerHandle>(null);
  const current = files.indexOf(shown);
  const onKeyDown = (event: KeyboardEvent) => {
    const index = indexAfterKey(event, current, files.length);
    const file = files[index ?? -1];
    if (index === undefined || !file) return;
    onShow(file);
    list.current?.scrollToIndex(index, { align: 'nearest' });
  };
  return (
    <div
      className="changed-files"
      role="listbox"
      aria-label="Changed files"
      aria-activedescendant={`${id}-${current}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <Virtualizer ref={list} data={files} itemSize={28} keepMounted={[current]}>
        {(file, index) => (
          // biome-ignore lint/a11y: the list holds the focus and takes the keys
          <div
            key={file.path}
            id={`${id}-${index}`}
            className="menu-item"
            role="option"
            aria-selected={file === shown}
            aria-posinset={index + 1}
            aria-setsize={files.length}
            title={file.path}
            onClick={() => onShow(file)}
          >
            <span className="file-status" role="img" aria-label={file.status} data-status={file.status}>
              {file.status[0]}
            </span>
            <span className="truncate">{revealHidden(baseName(file.path))}</span>
            <span className="file-folder truncate">{revealHidden(file.path.replace(/\/?[^/]*$/, ''))}</span>
            {file.binary ? <span className="badge">Binary</span> : <DiffStat {...file} />}
          </div>
        )}
      </Virtualizer>
    </div>
  );
}
