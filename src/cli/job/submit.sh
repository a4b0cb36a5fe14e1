
refuse() {
    printf 'error: %s\n' "$1" >&2
    exit 1
}
if [ -s "$job/submitted" ] && [ -n "$(squeue --noheader --jobs="$(cat "$job/submitted")" 2>/dev/null)" ]; then
    refuse "this job is still in the queue, as $(cat "$job/submitted")"
fi
if [ -e "$job/submitted" ] && [ -n "$(find -H "$input" -newer "$job/submitted")" ]; then
    refuse "$input has changed since this job was started. Write a new job, or to go on anyway, touch $job/submitted"
fi

left=""
task=0
while [ $((task += 1)) -le "$tasks" ]; do
    [ -e "$job/done/$task" ] || left="${left:+$left,}$task"
done

mkdir -p "$job/logs"
array=""
if [ -n "$left" ]; then
    array=$(submit_tasks "$@" --array="$left" "$job/task.sh")
    array=${array%%;*}
    echo "$array" >"$job/submitted"
    echo "Submitted the tasks as job $array"
fi
if [ -e "$job/merge.sh" ] && { [ -n "$left" ] || [ ! -e "$job/done/merge" ]; }; then
    rm -f "$job/done/merge"
    merge=$(submit_merge "$@" ${array:+"--dependency=afterok:$array"} --kill-on-invalid-dep=yes "$job/merge.sh")
    merge=${merge%%;*}
    echo "${array:+$array,}$merge" >"$job/submitted"
    echo "Submitted the merge as job $merge"
elif [ -z "$left" ]; then
    echo "Everything is done"
fi
