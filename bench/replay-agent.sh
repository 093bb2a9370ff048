#!/bin/sh
# Stands in for Claude Code where the real one would not fit in memory. A message is the path of the frames to replay.
answer='{"commands":[],"models":[],"account":{},"current_permission_mode":"default","effective":{},"sources":[],"applied":{}}'
field() { value=${line#*\"$1\":\"}; value=${value%%\"*}; }
while IFS= read -r line; do
  case $line in
  *'"control_request"'*)
    field request_id
    printf '{"type":"control_response","response":{"subtype":"success","request_id":"%s","response":%s}}\n' "$value" "$answer"
    ;;
  *)
    field uuid
    printf '{"type":"command_lifecycle","command_uuid":"%s","state":"started"}\n' "$value"
    field content
    cat "$value"
    ;;
  esac
done
