import { rmSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { Access } from './access.ts';
import { atSocket, ENVIRONMENT_PATH } from './socket.ts';

/**
 * Serves the API on the data folder's socket, for the CLI.
 * Open and close it with the folder's lock held: both remove the socket's file.
 */
export class OwnerDoor {
  readonly #dataDir: string;
  // A disk with no room for the socket must not keep the page from being served.
  readonly #http = createServer().on('error', console.error);

  constructor(dataDir: string) {
    this.#dataDir = dataDir;
  }

  open(listener: RequestListener, access: Access): void {
    this.#http.on('request', (request, response) => {
      if (request.url !== `/api${ENVIRONMENT_PATH}` || !access.accepts(request.headers.authorization))
        listener(request, response);
      else response.end(JSON.stringify(process.env));
    });
    atSocket(this.#dataDir, (path) => {
      rmSync(path, { force: true });
      this.#http.listen(path);
    });
  }

  /** Connections that are open go on until `hangUp`. */
  close(): void {
    atSocket(this.#dataDir, () => this.#http.close());
  }

  hangUp(): void {
    this.#http.closeAllConnections();
  }
}
