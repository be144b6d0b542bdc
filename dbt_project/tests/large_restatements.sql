-- Published figures that this draft moves far. The newest published day is still growing, so it may.
{{ config(
    severity='error' if 'large_restatements' in var('gates') else 'warn',
    tags=['restatements'],
    meta={'judges_unpublished': true, 'is_steady': true},
) }}

select
    concat(day, '/', figure, '/', old, '/', new) as row_key,
    concat(day, ': ', figure, ' goes from ', old, ' to ', new, '.') as message
from ({{ restated_figures(ref('headline_figures')) }})
where was_complete and toFloat64(abs(new - old)) > {{ var('max_restatement') }} * toFloat64(abs(old_total))
