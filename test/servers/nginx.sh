#!/usr/bin/env bash
# Usage: nginx.sh start DIR | stop DIR
# Starts a private nginx that serves DIR/files/www, and prints its URL. DIR/files/requests gets the
# path and status of each request. Below /private/ it wants the user "editor" and the password
# "hunter2", /gbk/ declares that encoding, and /moved?to=URL redirects.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

verb=${1:-} dir=${2:-}

# configure FOLDER PORT
configure() {
	echo 'editor:{PLAIN}hunter2' >"$1/users"
	cat >"$1/nginx.conf" <<-EOF
		daemon off;
		master_process off;
		pid nginx.pid;
		events {}
		http {
			log_format short '\$uri \$status \$sent_http_content_encoding';
			access_log requests short;
			$(printf '%s_temp_path temp;\n' client_body proxy fastcgi uwsgi scgi)
			default_type application/xml;
			gzip on;
			gzip_types *;
			server {
				listen 127.0.0.1:$2;
				root www;
				location /private/ { alias www/; auth_basic feeds; auth_basic_user_file users; }
				location /gbk/ { alias www/; charset gbk; charset_types *; }
				location /moved { absolute_redirect off; return 301 \$arg_to; }
				location /loop { return 302 /loop; }
			}
		}
	EOF
}

case $verb in
start)
	files=$(server_folder "$dir")
	port=$(free_ports 1)
	mkdir "$files/www"
	configure "$files" "$port"
	hand_over "$files"
	launch "$dir/pid" "$dir/log" "${UNPRIVILEGED[@]}" env PATH="$PATH:/usr/sbin" \
		nginx -e stderr -p "$files" -c nginx.conf
	await 60 test -s "$files/nginx.pid" || die "nginx did not start: $(<"$dir/log")"
	echo "http://127.0.0.1:$port"
	;;
stop)
	end_process "$dir/pid"
	remove_server_folder "$dir"
	;;
*) die 'usage: nginx.sh start DIR | stop DIR' ;;
esac
