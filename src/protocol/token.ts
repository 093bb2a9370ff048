/** Whether a header could carry it as an access token. */
export const isTokenShaped = (text: string): boolean => /^[!-~]+$/.test(text);
