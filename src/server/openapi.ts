import * as z from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { agentInfoSchema } from '../protocol/agents.ts';
import type { OperationName } from '../protocol/api.ts';
import { ERROR_CODES } from '../protocol/errors.ts';
import { eventSchema } from '../protocol/events.ts';
import { operations } from '../protocol/operations.ts';
import { requestSchema } from '../protocol/requests.ts';
import { carriesBody, ROUTES, STREAMS } from '../protocol/routes.ts';
import { sessionSchema } from '../protocol/session.ts';
import { settingsPatchSchema, settingsSchema } from '../protocol/settings.ts';
import { endedTaskSchema, taskSchema } from '../protocol/tasks.ts';
import { toolCallSchema } from '../protocol/tools.ts';
import { errorCodeSchema, turnSchema } from '../protocol/turns.ts';
import { hostSchema, updateSchema } from '../protocol/updates.ts';

const errorSchema = z.object({
  error: z.object({
    code: errorCodeSchema,
    message: z.string(),
    delivery: z.enum(['not_sent', 'unknown']).optional(),
    tasks: z.array(taskSchema).optional(),
  }),
});

const NAMED = {
  Agent: agentInfoSchema,
  EndedTask: endedTaskSchema,
  Error: errorSchema,
  Event: eventSchema,
  Host: hostSchema,
  Request: requestSchema,
  Session: sessionSchema,
  Settings: settingsSchema,
  SettingsPatch: settingsPatchSchema,
  Task: taskSchema,
  ToolCall: toolCallSchema,
  Turn: turnSchema,
  Update: updateSchema,
};

const NAMES = Object.keys(ROUTES) as OperationName[];

type JsonSchema = z.core.JSONSchema.BaseSchema;

const pointerTo = (name: string) => `#/components/schemas/${name}`;
const asJson = (schema: unknown) => ({ 'application/json': { schema } });
const failures = { default: { $ref: '#/components/responses/Error' } };

/** Made from the schemas that check each request, so that it cannot drift from them. */
export function openApiDocument(): object {
  const schemaOf = convertSchemas();
  const paths: Record<string, Record<string, object>> = {};
  const add = (method: string, path: string, operation: object) => {
    const template = `/api${path.replace(/:(\w+)/g, '{$1}')}`;
    paths[template] = { ...paths[template], [method.toLowerCase()]: operation };
  };
  for (const name of NAMES) add(ROUTES[name].method, ROUTES[name].path, describeCall(name, schemaOf));
  add('GET', STREAMS.events, {
    ...describeStream('events', "Follow a session's events: those after an id, then live ones", 'Event'),
    parameters: [
      { name: 'sessionId', in: 'path', required: true, schema: { type: 'string' } },
      { name: 'Last-Event-ID', in: 'header', schema: { type: 'integer' } },
      { name: 'after', in: 'query', schema: { type: 'integer' } },
    ],
  });
  add('GET', STREAMS.updates, describeStream('updates', 'Follow every session: a snapshot, then changes', 'Update'));

  const statuses = Object.entries(ERROR_CODES).map(([code, [status]]) => `${status} \`${code}\``);
  return {
    openapi: '3.1.0',
    info: { title: 'Holdfast', version: manifest.version, description: 'Times are epoch milliseconds.' },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: {
        token: { type: 'http', scheme: 'bearer', description: 'The file `token` in the data folder.' },
      },
      responses: {
        Error: { description: `One of ${statuses.join(', ')}.`, content: asJson({ $ref: pointerTo('Error') }) },
      },
      schemas: Object.fromEntries(Object.keys(NAMED).map((name) => [name, schemaOf(name)])),
    },
  };
}

/** All are converted together, so that each refers to the named ones in place of repeating them. */
function convertSchemas(): (id: string) => JsonSchema {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(NAMED)) registry.add(schema, { id });
  for (const name of NAMES)
    registry.add(z.object({ input: operations[name].input, output: operations[name].output }), { id: name });
  const { schemas } = z.toJSONSchema(registry, { io: 'input', uri: pointerTo });
  return (id) => {
    const { $schema, $id, ...schema } = schemas[id] as JsonSchema;
    return schema;
  };
}

function describeCall(name: OperationName, schemaOf: (id: string) => JsonSchema): object {
  const route = ROUTES[name];
  const { input, output } = schemaOf(name).properties as Record<'input' | 'output', JsonSchema>;
  const { properties = {}, required = [] } = input;
  const placeOf = (field: string) => {
    if (route.path.split('/').includes(`:${field}`)) return 'path';
    return carriesBody(route) && (route.bodyField ?? field) === field ? 'body' : 'query';
  };
  const fields = Object.entries(properties);
  const inBody = Object.fromEntries(fields.filter(([field]) => placeOf(field) === 'body'));
  const body = route.bodyField
    ? inBody[route.bodyField]
    : { ...input, properties: inBody, required: required.filter((field) => field in inBody) };
  return {
    operationId: name,
    summary: operations[name].summary,
    parameters: fields
      .filter(([field]) => !(field in inBody))
      .map(([field, schema]) => ({ name: field, in: placeOf(field), required: required.includes(field), schema })),
    requestBody: Object.keys(inBody).length > 0 ? { required: true, content: asJson(body) } : undefined,
    responses: { 200: { description: 'Done.', content: asJson(output) }, ...failures },
  };
}

function describeStream(operationId: string, summary: string, item: keyof typeof NAMED): object {
  const description = `Server-sent events. Each \`data:\` line is one ${item}, as JSON.`;
  const content = { 'text/event-stream': { schema: { $ref: pointerTo(item) } } };
  return { operationId, summary, responses: { 200: { description, content }, ...failures } };
}
