// Checks the calls that diffpool makes, and the stand-in's responses, against GitHub's published schemas.
import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { buildClientSchema, graphql } from 'graphql';
import { expect, test } from 'vitest';
import { defectLine, functionSource } from '../support/code.js';
import { setUpPullRequest } from '../support/pull-request.js';

const published = (path) => JSON.parse(readFileSync(`node_modules/@octokit/${path}`, 'utf8'));

/** Takes a pull request through a life in which every kind of call is made. */
async function recordCalls() {
  const finding = { path: 'a.ts', quote: `${defectLine('a')}\nsecond(line);`, severity: 'high', title: 'T', body: 'B' };
  const override = ({ isCheck, isReply, text }) =>
    !isCheck && !isReply && text.includes("'a'") && { reply: { findings: [finding] } };
  const defective = { 'a.ts': functionSource('a', 4, [defectLine('a'), 'second(line);']) };
  const { github, run, push } = await setUpPullRequest({}, defective, { override });
  github.drafts.push(github.newComment(github.viewer, 'A draft'));
  github.merged.push([github.newComment(github.viewer, 'An earlier summary')]);
  await run();

  // What two racing runs would have left.
  const [thread] = github.threads;
  github.threads.push({ ...thread, ...github.newComment(github.viewer, thread.body), replies: [] });
  github.comments.push(github.newComment(github.viewer, github.comments[0].body));
  for (const files of [{ 'a.ts': functionSource('a') }, defective]) {
    push(files);
    await run();
  }
  await run({}, github.addComment('maintainer', 'Why?', thread));
  await run({}, github.addComment('maintainer', '/diffpool review'));
  await run({}, github.addComment('maintainer', '/diffpool dismiss', thread));
  return github.calls;
}

/** The distinct matches of a pattern in the code that talks to GitHub. */
function inSource(pattern) {
  const source = readdirSync('src/github').map((name) => readFileSync(`src/github/${name}`, 'utf8'));
  return new Set(source.join('').match(pattern));
}

test('REST requests and responses follow the OpenAPI description', async () => {
  const api = published('openapi/generated/api.github.com.json');
  const resolved = (node) =>
    node.$ref
      ? node.$ref
          .split('/')
          .slice(1)
          .reduce((at, step) => at[step], api)
      : node;
  // The stand-in leaves out fields that diffpool does not read, but may invent none.
  const tighten = (node, partial, depth = 0) => {
    const { properties, items, required, type, format, enum: values } = resolved(node);
    if (depth > 3) return {};
    const fields =
      properties &&
      Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, tighten(field, partial, depth + 1)]));
    return {
      type,
      format,
      enum: values,
      ...(fields && { properties: fields, additionalProperties: false }),
      ...(items && { items: tighten(items, partial, depth + 1) }),
      ...(required && !partial && { required }),
    };
  };
  const ajv = addFormats(new Ajv({ strict: false }));
  const errorsIn = (value, holder, partial) =>
    ajv.validate(tighten(resolved(holder).content['application/json'].schema, partial), value) ? [] : ajv.errors;

  const used = new Set();
  for (const { method, path, query, body, response } of (await recordCalls()).filter(
    (call) => call.path !== '/graphql',
  )) {
    const [, item] = Object.entries(api.paths).find(
      ([template, verbs]) =>
        verbs[method.toLowerCase()] && new RegExp(`^${template.replace(/\{.*?\}/g, '[^/]+')}$`).test(path),
    );
    const operation = item[method.toLowerCase()];
    used.add(operation.operationId);
    expect(operation.parameters.map((parameter) => resolved(parameter).name)).toEqual(
      expect.arrayContaining(Object.keys(query)),
    );
    if (operation.requestBody) expect(errorsIn(body, operation.requestBody, false)).toEqual([]);
    expect(operation.responses).toHaveProperty(String(response.status));
    if (response.status < 204) expect(errorsIn(response.body, operation.responses[response.status], true)).toEqual([]);
  }
  expect(used.size).toBe(inSource(/\b(pulls|issues|repos|reactions)\.(create|update|delete|get|compare)\w*/g).size);
});

test("GraphQL queries run on GitHub's schema, and give the stand-in's responses", async () => {
  const schema = buildClientSchema(published('graphql-schema/schema.json'));
  const calls = (await recordCalls()).filter(({ path }) => path === '/graphql');
  expect(new Set(calls.map(({ body }) => body.query)).size).toBe(5);
  for (const { body, response } of calls) {
    const { data, errors } = await graphql({
      schema,
      source: body.query,
      variableValues: body.variables,
      rootValue: response.body.data,
    });
    expect(errors).toBeUndefined();
    expect(data).toMatchObject(JSON.parse(JSON.stringify(response.body.data)));
  }
});
