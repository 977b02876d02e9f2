# exits.sh STATUS COMMAND...: succeeds only if COMMAND exits with STATUS.
wanted=$1
shift
"$@"
got=$?
[[ $got == "$wanted" ]] && exit
echo "exit status $got, not $wanted" >&2
exit 1
