// Command gitserver lets the controllers of the test cluster fetch the tests' repositories.
//
//	gitserver ADDRESS FOLDER
//
// It serves the bare repository FOLDER/git/NAME.git as http://ADDRESS/git/NAME.git, and the files in FOLDER/www
// beside it. Tests write to the folder itself.
package main

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: gitserver ADDRESS FOLDER")
	}
	git, err := exec.LookPath("git")
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("/git/", unchunked(&cgi.Handler{
		Path: git, Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + os.Args[2], "GIT_HTTP_EXPORT_ALL=1"},
	}))
	http.Handle("/", http.FileServer(http.Dir(os.Args[2]+"/www")))
	log.Fatal(http.ListenAndServe(os.Args[1], nil))
}

// unchunked reads a request's body first, since CGI needs its length and git clients send it in chunks.
func unchunked(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
		next.ServeHTTP(w, r)
	}
}
