/**
 * Times are milliseconds since the epoch. Every row belongs to a space, and no key or index crosses spaces.
 * There are no foreign keys: all of a space's rows are written under its lock, in one transaction.
 */
export const FIRST_SCHEMA: string = `
create extension if not exists vector;

create table settings (key text primary key, value text not null);
insert into settings values ('epoch', gen_random_uuid()::text);

create table spaces (
  space text collate "C" primary key,
  position bigint not null default 0,
  next_id int not null default 1
);

create table changes (
  space text collate "C" not null,
  position bigint not null,
  at bigint not null,
  touched text not null,
  request_id text collate "C",
  reply text,
  primary key (space, position)
);
create unique index changes_request on changes (request_id, space) where request_id is not null;

create table memories (
  space text collate "C" not null,
  id int not null,
  uid text collate "C" not null,
  content text not null,
  kind text not null,
  category text not null,
  importance float8 not null,
  user_id text not null,
  agent_id text not null,
  visibility text not null,
  project text,
  context_paths json not null,
  origin text not null,
  approved boolean not null,
  thread text,
  speaker text,
  ref text,
  created_at bigint not null,
  updated_at bigint not null,
  valid_to bigint,
  pinned boolean not null,
  state text not null,
  superseded_by int,
  primary key (space, id),
  unique (uid, space)
);

create table usage (
  space text collate "C" not null,
  id int not null,
  last_accessed_at bigint not null,
  recall_count float8 not null,
  primary key (space, id)
) with (fillfactor = 80);

create table vectors (
  space text collate "C" not null,
  id int not null,
  model text collate "C" not null,
  passage int not null,
  embedding vector not null,
  primary key (space, id, model, passage)
);

create table history (
  space text collate "C" not null,
  id int not null,
  revision int not null,
  content text not null,
  written_at bigint not null,
  replaced_at bigint not null,
  primary key (space, id, revision)
);

create table edges (
  space text collate "C" not null,
  source int not null,
  target int not null,
  kind text not null,
  weight float8 not null,
  primary key (source, space, target)
);
create index edges_target on edges (target, space);

create table projects (space text collate "C", name text, aliases json not null, primary key (space, name));
create table activity (space text collate "C", project text, days json not null, primary key (space, project));

create table tombstones (
  space text collate "C",
  uid text collate "C",
  digests json not null,
  purged_at bigint not null,
  primary key (space, uid)
);

create table marks (space text collate "C", key text collate "C", value text not null, primary key (space, key));

create table keys (
  key_hash text primary key,
  user_id text not null,
  agent_id text,
  can_read json not null,
  can_write json not null,
  description text not null,
  created_at bigint not null,
  revoked_at bigint
);
create unique index keys_holder on keys (user_id, coalesce(agent_id, ''));

create table members (team text, user_id text, role text not null, primary key (team, user_id));
`;
