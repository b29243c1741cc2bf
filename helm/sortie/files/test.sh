# The script of helm test: makes a job, reads its result and deletes it. It needs only bash, and openssl for TLS,
# so it runs in Sortie's image.
set -eu

# Sends the standard input, and prints the response. The server must have the certificate, whatever names that is for.
exchange() {
  if [ -n "${CERTIFICATE:-}" ]; then
    openssl s_client -quiet -verify_quiet -verify_return_error -partial_chain -no-CApath -no-CAstore \
      -CAfile <(echo "$CERTIFICATE") -connect "$HOST:$PORT"
  else
    exec 3<>"/dev/tcp/$HOST/$PORT"
    cat >&3
    cat <&3
  fi
}

# call METHOD PATH BODY PATTERN fails unless the whole response matches the pattern.
call() {
  local response
  response=$(printf '%s %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s' \
    "$1" "$2" "$HOST" "${KEY##*,}" "${#3}" "$3" | exchange) || true
  [[ $response == $4 ]] || { echo "$1 $2 was answered with: $response"; exit 1; }
}

job=/v1/jobs/helm-test-$RANDOM$RANDOM
call PUT "$job?by=n" $'{"n":10}\n{"n":9}\n{"n":-1}\n' 'HTTP/1.1 2*'
call GET "$job/result" '' $'HTTP/1.1 200*{"n":-1}\n{"n":9}\n{"n":10}*'
call DELETE "$job" '' 'HTTP/1.1 2*'
echo "Sortie sorted a job."
