import { FileText, SquareSlash } from 'lucide-react';
import type { Offer } from '../../protocol/agents.ts';
import { api } from '../connection/api.ts';
import { baseName } from '../ui/format.ts';
import { type Option, useListbox } from '../ui/Listbox.tsx';
import { useQuery } from '../ui/useQuery.ts';
import type { Mention } from './mentions.ts';

export function useCompletions(
  sessionId: string,
  mention: Mention | undefined,
  commands: Offer['commands'],
  onChoose: (name: string) => void,
) {
  const q = mention?.sign === '@' ? mention.query : undefined;
  const files = useQuery(
    async (signal) => (q === undefined ? undefined : api.findFiles({ sessionId, q }, { signal })),
    [sessionId, q],
  );

  function options(): Option[] {
    if (!mention) return [];
    if (mention.sign === '@') {
      return (files.data?.paths ?? []).map((path) => ({
        key: path,
        icon: FileText,
        label: baseName(path),
        detail: path.slice(0, path.lastIndexOf('/') + 1),
        choose: () => onChoose(path),
      }));
    }
    const placeIn = (id: string) => id.toLowerCase().indexOf(mention.query.toLowerCase());
    return commands
      .filter(({ id }) => placeIn(id) >= 0)
      .sort((a, b) => placeIn(a.id) - placeIn(b.id) || a.id.localeCompare(b.id))
      .map(({ id, description }) => ({
        key: id,
        icon: SquareSlash,
        label: id,
        detail: description,
        choose: () => onChoose(id),
      }));
  }

  return useListbox(options(), mention?.query ?? '');
}
