table_name: release
description: 'One row: whether the marts are up to date, by the rules of `clickgate status`.'
main_dttm_col: null
schema: dq
sql: |
  with
  complete as (
      select run_id, max(updated_at) as ended_at
      from dq.runs final
      where run_id in (select run_id from dq.release) and command != 'run-operation'
      group by run_id
      having argMax(state, started_at) in ('green', 'red')
  ),
  (select max(ended_at) from complete) as completed_at,
  (select (max(released_at), argMax(run_id, released_at)) from dq.release where run_id in (select run_id from complete))
      as newest,
  (
      select arraySort(groupArray(check_name)) from dq.check_verdicts
      where is_gate and status in ('fail', 'error') and checked_at > completed_at
  ) as red_gates,
  (
      select count() from dq.runs final
      where updated_at > completed_at and state in ('failed', 'abandoned') and command not in ('mend', 'rollback')
  ) as failed_runs,
  (select argMax(action, number) = 'rollback' from dq.publications) as is_rolled_back,
  (select max(date) from dm.daily_kpi) as last_day
  select
      newest.1 as released_at,
      newest.2 as run_id,
      concat(
          multiIf(
              is_rolled_back, 'Stale: the marts were rolled back to an earlier release. The last build was published',
              notEmpty(red_gates), concat(
                  'Stale: ', arrayStringConcat(arraySlice(red_gates, 1, 3), ', '),
                  ' stopped the last build. These are the last figures that passed, from'
              ),
              failed_runs > 0, 'Stale: the last build failed. These are the last figures that passed, from',
              released_at < now() - interval 1 day, 'Stale: nothing was built for over a day. These figures are from',
              'Checked and published'
          ),
          ' ', substring(toString(released_at), 1, 16), ' UTC. The last day with traffic is ', toString(last_day), '.'
          {% if filter_values('goal') %}
          , ' With a goal chosen, figures are of the sessions that met it, and conversion rates are out of all sessions.'
          {% endif %}
      ) as notice
uuid: 9a2aab74-f7f4-5dd0-a479-5352566e848a
metrics:
- {metric_name: Minutes, expression: "dateDiff('minute', max(released_at), now())", d3format: ',d'}
columns:
- {column_name: run_id, verbose_name: Run id, type: String}
- {column_name: notice, verbose_name: State of the marts, type: String}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
