import { createSavedStore } from '../ui/store.ts';

export const theme = createSavedStore<'system' | 'light' | 'dark'>('theme', 'system');
/** What Enter does while a reply runs. */
export const defaultDelivery = createSavedStore<'queue' | 'steer'>('delivery', 'queue');
export const notificationsWanted = createSavedStore<boolean>('notifications', true);
export const sidebarShown = createSavedStore<boolean>('sidebar', true);
