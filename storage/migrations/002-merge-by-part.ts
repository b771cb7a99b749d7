/** The built-in embedder of format 1. Its vectors are dropped, and the memories are embedded again in the background. */
const RETIRED_MODEL = "paraphrase-multilingual-MiniLM-L12-v2";

/**
 * Each part of a memory gets a stamp, as `stampsOfFormatOne` gives a snapshot's record. History is added to and no
 * longer rewritten, projects get uids, and opt-outs leave the marks, which no snapshot holds.
 */
export const MERGE_BY_PART: string = `
alter table history
  drop constraint history_pkey,
  add column digest text collate "C",
  add column position bigint not null default 0;
update history set digest = encode(sha256(convert_to(content, 'UTF8')), 'hex');
delete from history using (
  select ctid as place, row_number() over (partition by space, id, written_at, digest order by replaced_at) as copy from history
) copies where history.ctid = place and copy > 1;
alter table history drop column revision, add primary key (space, id, written_at, digest);

alter table memories
  add column branch text,
  add column client text,
  add column scripted boolean not null default false,
  add column expires_at bigint,
  add column muted boolean not null default false,
  add column outdated_by int,
  add column fingerprint text,
  add column stamps jsonb not null default '{}';

update memories m set stamps = jsonb_build_object(
  'state', case when state in ('forgotten', 'superseded') then updated_at
    else least(updated_at, (select last_accessed_at from usage where space = m.space and id = m.id)) end,
  'pin', updated_at, 'importance', updated_at, 'category', updated_at, 'kind', updated_at, 'paths', updated_at,
  'project', updated_at
) where updated_at > created_at or state in ('forgotten', 'superseded');

update memories m set stamps = stamps || jsonb_build_object('text', changed_at), fingerprint = first
from (
  select space, id, max(replaced_at) as changed_at, (array_agg(digest order by replaced_at, written_at, digest))[1] as first
  from history group by space, id
) h where h.space = m.space and h.id = m.id;

update memories m set stamps = stamps || jsonb_build_object(
  'faded', (select last_accessed_at from usage where space = m.space and id = m.id)
) where state = 'faded';

alter table projects add column uids json, add column named_at bigint not null default 0;
update projects set uids = json_build_array(
  case when json_array_length(aliases) = 0 then encode(sha256(convert_to(name, 'UTF8')), 'hex') else gen_random_uuid()::text end
);

create table opt_outs (
  space text collate "C",
  session text collate "C",
  closed boolean not null,
  since bigint not null,
  primary key (space, session)
);
insert into opt_outs
select space, regexp_replace(key, '^.*[/\\\\]|\\.jsonl$', '', 'g'), coalesce((value::json->>'closed')::boolean, false),
  coalesce((value::json->>'since')::numeric, 0)
from marks where starts_with(key, 'transcript:') and (value::json->>'since' is not null or value::json->>'closed' = 'true')
on conflict do nothing;

create table kept_vectors as select * from vectors where model <> '${RETIRED_MODEL}';
truncate vectors;
insert into vectors select * from kept_vectors;
drop table kept_vectors;
delete from settings where key = 'stamp' and strpos(value, '"${RETIRED_MODEL}"') > 0;

insert into marks select distinct space, 'undigested', 'true' from memories where origin = 'captured' and thread is not null;

update settings set value = gen_random_uuid()::text where key = 'epoch';
`;
