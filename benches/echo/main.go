// The least that a function on Crossplane's Go SDK can do: answer with the state that it was given.
package main

import (
	"context"
	"flag"
	"log"

	function "github.com/crossplane/function-sdk-go"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/crossplane/function-sdk-go/response"
)

type echo struct {
	fnv1.UnimplementedFunctionRunnerServiceServer
}

func (*echo) RunFunction(_ context.Context, request *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	return response.To(request, response.DefaultTTL), nil
}

func main() {
	address := flag.String("address", "127.0.0.1:9443", "where to serve gRPC, without TLS")
	flag.Parse()
	// Metrics are on, as by default and as in the runner, but on loopback.
	metrics := function.WithMetricsServer("127.0.0.1:0")
	log.Fatal(function.Serve(&echo{}, function.Listen("tcp", *address), function.Insecure(true), metrics))
}
