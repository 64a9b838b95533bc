#!/bin/sh
# Fills docker-compose's secrets volume. Secrets that exist are kept.
set -eu
cd /secrets

for name in cluster admin shop redis postgres; do
    [ -s "$name" ] || od -An -N32 -tx1 /dev/urandom | tr -d ' \n' >"$name"
done

echo "requirepass $(cat redis)" >redis.conf
cat >throng.toml <<END
secret = "$(cat cluster)"
admin_token = "$(cat admin)"
shop_token = "$(cat shop)"
redis_url = "redis://:$(cat redis)@redis"
database_url = "postgres://throng:$(cat postgres)@postgres/throng"
END
