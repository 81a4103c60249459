<?php
// What mediawiki.sh adds to the installer's settings. Each request to the API adds a line to the
// file "requests" in the server's folder, and these files there change the wiki while they exist:
//   private  only those who log in may read
//   bare     it has no extensions
//   plain    it has only TextExtracts
//   marked   its answers begin with a BOM
//   lagged   its replica is behind, for one request
//   slow     it gives three extracts at a time
//   fault    a gateway before it answers one request itself, with {status, headers, body};
//            if that has "title", the first request that names it

if ( file_exists( __DIR__ . '/marked' ) ) {
	ob_start( static fn ( $body ) => "\u{FEFF}$body" );
}

$wgUploadDirectory = __DIR__ . '/images';
$wgCacheDirectory = __DIR__ . '/cache';
$wgMainCacheType = $wgParserCacheType = CACHE_NONE;
$wgUseDatabaseMessages = $wgPingback = false;
$wgJobRunRate = 0;
$wgGroupPermissions['*']['read'] = !file_exists( __DIR__ . '/private' );

if ( !file_exists( __DIR__ . '/bare' ) ) {
	wfLoadExtension( 'TextExtracts' );
	if ( !file_exists( __DIR__ . '/plain' ) ) {
		wfLoadExtension( 'PageImages' );
	}
}

// Debian has no Disambiguator, so its __DISAMBIG__ sets the same page property here.
$wgHooks['ParserBeforeInternalParse'][] = static function ( $parser, &$text ) {
	$text = str_replace( '__DISAMBIG__', '', $text, $count );
	if ( $count ) {
		$parser->getOutput()->setPageProperty( 'disambiguation', '' );
	}
};

$wgHooks['ApiMaxLagInfo'][] = static function ( &$lag ) {
	if ( @unlink( __DIR__ . '/lagged' ) ) {
		$lag['lag'] = 9;
	}
};

$wgHooks['ApiBeforeMain'][] = static function ( $api ) {
	$request = $api->getRequest();
	$line = [ 'time' => $_SERVER['REQUEST_TIME_FLOAT'],
		'agent' => $request->getHeader( 'User-Agent' ),
		'encoding' => $request->getHeader( 'Accept-Encoding' ) ] + $request->getValues();

	file_put_contents( __DIR__ . '/requests', json_encode( $line ) . "\n", FILE_APPEND );
	if ( file_exists( __DIR__ . '/slow' ) ) {
		$request->setVal( 'exlimit', 3 );
	}

	$fault = json_decode( @file_get_contents( __DIR__ . '/fault' ) ?: 'null', true );

	if ( $fault && str_contains( $request->getText( 'titles' ), $fault['title'] ?? '' ) ) {
		unlink( __DIR__ . '/fault' );
		array_map( 'header', $fault['headers'] ?? [] );
		http_response_code( $fault['status'] ?? 200 );
		exit( $fault['body'] ?? '' );
	}
};
