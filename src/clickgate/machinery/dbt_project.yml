name: machinery

on-run-start: "{{ machinery.start_run() }}"
on-run-end: "{{ machinery.end_run(results) }}"
