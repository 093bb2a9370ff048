import { ClipboardList, MessageCircleQuestion, ShieldQuestion } from 'lucide-react';

export const REQUEST_KINDS = {
  approval: { icon: ShieldQuestion, name: 'Approval' },
  question: { icon: MessageCircleQuestion, name: 'Question' },
  plan: { icon: ClipboardList, name: 'Plan' },
};
