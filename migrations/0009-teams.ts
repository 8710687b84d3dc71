import { statements } from './statements.ts'

export const teams = statements(
  `create table messages (
    id text primary key,
    chatId text not null references chats,
    jobId integer references jobs,
    again integer not null,
    attachments text not null,
    text text not null
  ) strict`,
  `create index queuedMessages on messages (chatId) where jobId is null`,
  `create table cutReplies (jobId integer primary key references jobs, text text not null) strict`,
  `create table handoffs (
    id text primary key,
    projectId text not null references projects,
    rootId text not null,
    parentId text references handoffs,
    retryOf text references handoffs,
    senderId text not null references agents,
    recipientId text not null references agents,
    senderJobId integer not null references jobs,
    callKey text unique,
    wokenJobId integer references jobs,
    lastJobId integer references jobs,
    status text not null,
    delivery text,
    mode text not null,
    policy text not null,
    minutes real not null,
    deadline integer not null,
    heldAt integer,
    createdAt integer not null,
    finishedAt integer,
    task text not null,
    context text,
    result text
  ) strict`,
  `create index handoffsByProject on handoffs (projectId)`,
  `create index handoffsByRoot on handoffs (rootId)`,
  `create index handoffsBySender on handoffs (senderId, senderJobId)`,
  `create index handoffsByWoken on handoffs (wokenJobId) where wokenJobId is not null`,
  `create unique index handoffsByRetried on handoffs (retryOf) where retryOf is not null`,
  `create index openHandoffs on handoffs (projectId) where finishedAt is null`,
  `create index owedHandoffs on handoffs (senderId) where delivery is not null`,
  // A chat shows its tool calls by their lines in the trace.
  `create index chatCalls on trace (callKey) where callKey is not null and taskKey is null`,
)
