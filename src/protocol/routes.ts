export interface Route {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  /** Under /api. Each `:name` is a field of the operation's input. */
  path: string;
  /** The one field that is the whole body; the others then go in the query. */
  bodyField?: string;
}

const route = (method: Route['method'], path: string, bodyField?: string): Route => ({ method, path, bodyField });
const SESSION = '/sessions/:sessionId';

/**
 * Raised when a client and a server of different releases can no longer understand each other. A new type of event
 * raises it too, since a server refuses one that it does not know from a remote host.
 */
export const PROTOCOL_VERSION = 1;

/** Where each operation is served. Kept apart from the schemas so that a client need not load those. */
export const ROUTES = {
  listSessions: route('GET', '/sessions'),
  createSession: route('POST', '/sessions'),
  getSession: route('GET', SESSION),
  updateSession: route('PATCH', SESSION),
  deleteSession: route('DELETE', SESSION),
  prepareSession: route('POST', `${SESSION}/prepare`),
  getOffer: route('GET', `${SESSION}/offer`),
  changeSettings: route('PATCH', `${SESSION}/settings`, 'settings'),
  cancelPendingSettings: route('DELETE', `${SESSION}/pending-settings`),

  sendMessage: route('POST', `${SESSION}/messages`),
  getMessage: route('GET', `${SESSION}/messages/:messageId`),
  editMessage: route('PATCH', `${SESSION}/messages/:messageId`),
  removeMessage: route('DELETE', `${SESSION}/messages/:messageId`),
  sendMessageNow: route('POST', `${SESSION}/messages/:messageId/send`),
  addAttachment: route('POST', `${SESSION}/attachments`),
  getAttachment: route('GET', `${SESSION}/attachments/:attachmentId`),

  interrupt: route('POST', `${SESSION}/interrupt`),
  stop: route('POST', `${SESSION}/stop`),
  answerRequest: route('POST', `${SESSION}/requests/:requestId`),
  listTasks: route('GET', `${SESSION}/tasks`),
  stopTask: route('POST', `${SESSION}/tasks/:taskId/stop`),
  getTaskOutput: route('GET', `${SESSION}/tasks/:taskId/output`),
  moveToBackground: route('POST', `${SESSION}/tools/:toolId/background`),

  listTurns: route('GET', `${SESSION}/turns`),
  getLog: route('GET', `${SESSION}/log`),
  exportSession: route('GET', `${SESSION}/export`),
  search: route('GET', '/search'),
  forkSession: route('POST', `${SESSION}/fork`),
  rewindFiles: route('POST', `${SESSION}/rewind`),
  getTerminalCommand: route('GET', `${SESSION}/terminal-command`),
  listConversations: route('GET', '/conversations'),
  importConversation: route('POST', '/conversations/import'),

  getChanges: route('GET', `${SESSION}/changes`),
  getDiff: route('GET', `${SESSION}/diff`),
  findFiles: route('GET', `${SESSION}/files`),
  removeWorktree: route('DELETE', `${SESSION}/worktree`),
  getFolder: route('GET', '/folders'),
  trustFolder: route('POST', '/folders/trust'),
  listAgents: route('GET', '/agents'),

  getServer: route('GET', '/server'),
  shutDown: route('POST', '/server/shutdown'),
  createSignInCode: route('POST', '/sign-in-codes'),
  createDemo: route('POST', '/demo'),
  listHosts: route('GET', '/hosts'),
  addHost: route('POST', '/hosts'),
  removeHost: route('DELETE', '/hosts/:name'),
};

export const STREAMS = { events: `${SESSION}/events`, updates: '/events' };

export const carriesBody = ({ method }: Route): boolean => method === 'POST' || method === 'PATCH';
