import { conversation } from './cases/conversation.ts';
import { history } from './cases/history.ts';
import { lifetime } from './cases/lifetime.ts';
import { requests } from './cases/requests.ts';
import { settings } from './cases/settings.ts';
import { tasks } from './cases/tasks.ts';
import { claudeProfile } from './profiles/claude.ts';
import { codexProfile } from './profiles/codex.ts';
import { openCodeProfile } from './profiles/opencode.ts';
import type { Case, Profile } from './types.ts';

export const PROFILES: Profile[] = [claudeProfile, codexProfile, openCodeProfile];

export const CASES: Case[] = [...conversation, ...requests, ...settings, ...tasks, ...lifetime, ...history];
