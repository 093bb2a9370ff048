const RELEASE_MS = 60_000;

/** Saves as a file. The type is opaque, so that the browser never opens the content as a page. */
export function download(fileName: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), RELEASE_MS);
}
