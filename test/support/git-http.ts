import { spawn } from 'node:child_process';
import type { Handler } from './server.js';

/** Serves the repositories under `root` through git's own CGI program, to a client that has `token`. */
export function gitOverHttp(root: string, token: string): Handler {
  return (request, response, body) => {
    const {
      authorization = '',
      'git-protocol': protocol,
      'content-type': type,
      'content-encoding': encoding,
    } = request.headers;
    if (!atob(authorization.split(' ')[1] ?? '').endsWith(token)) return response.writeHead(401).end();
    const [path, query] = (request.url ?? '').split('?');
    const env = {
      ...{ PATH: process.env.PATH, GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: '1', GIT_PROTOCOL: protocol as string },
      ...{
        REQUEST_METHOD: request.method,
        PATH_INFO: path,
        QUERY_STRING: query,
        CONTENT_TYPE: type,
        HTTP_CONTENT_ENCODING: encoding,
      },
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    backend.stdin.on('error', () => {}).end(body);
    let head = '';
    const readHead = (part: Buffer) => {
      head += part.toString('latin1');
      const end = head.indexOf('\r\n\r\n');
      if (end < 0) return;
      backend.stdout.off('data', readHead);
      response
        .writeHead(200, { 'content-type': /content-type: (.*)/i.exec(head)?.[1] })
        .write(head.slice(end + 4), 'latin1');
      backend.stdout.pipe(response);
    };
    backend.stdout.on('data', readHead);
  };
}
