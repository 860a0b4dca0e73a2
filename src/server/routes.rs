//! The gRPC services: the function in both versions, health and reflection.

use std::convert::Infallible;
use std::sync::Arc;

use function_emr_core::wire::FILE_DESCRIPTOR_SET;
use function_emr_rpc::Api;
use http::{Request, Response};
use hyper::body::Incoming;
use prost::Message;
use prost_types::{DescriptorProto, FileDescriptorProto, FileDescriptorSet};
use tonic::Status;
use tonic::body::Body;
use tonic::codegen::Service;
use tonic_health::ServingStatus;
use tonic_health::pb::health_server::HealthServer;
use tonic_health::server::{HealthReporter, HealthService};
use tonic_reflection::server::Builder;

use super::function::Function;
use super::upload::Share;

pub struct Routes {
    function: Arc<Function>,
    health: HealthReporter,
}

impl Routes {
    pub async fn new(function: Function) -> Self {
        let health = HealthReporter::new();
        for api in Api::ALL {
            health.set_service_status(api.service(), ServingStatus::Serving).await;
        }
        Self { function: Arc::new(function), health }
    }

    /// Tells those who watch our health that we stop, and ends their streams, which would
    /// otherwise keep their connections open.
    pub async fn stop(&self) {
        let mut health = self.health.clone();
        for service in Api::ALL.map(Api::service).into_iter().chain([String::new()]) {
            health.set_service_status(&service, ServingStatus::NotServing).await;
            health.clear_service_status(&service).await;
        }
    }

    pub async fn serve(
        self: Arc<Self>,
        request: Request<Incoming>,
        share: Arc<Share>,
    ) -> Result<Response<Body>, Infallible> {
        let path = request.uri().path();
        if let Some(api) = Api::ALL.into_iter().find(|api| api.path() == path) {
            return Ok(self.function.serve(api, request, &share).await);
        }
        // Reflection is built for each use: it is rare, and its tables would stay resident.
        let broken = |cause| Ok(Status::from_error(Box::new(cause)).into_http());
        match path.split('/').nth(1) {
            Some("grpc.health.v1.Health") => {
                let health = HealthService::from_health_reporter(self.health.clone());
                HealthServer::new(health).call(request).await
            }
            Some("grpc.reflection.v1.ServerReflection") => {
                match reflection().and_then(Builder::build_v1) {
                    Ok(mut service) => service.call(request).await,
                    Err(cause) => broken(cause),
                }
            }
            Some("grpc.reflection.v1alpha.ServerReflection") => {
                match reflection().and_then(Builder::build_v1alpha) {
                    Ok(mut service) => service.call(request).await,
                    Err(cause) => broken(cause),
                }
            }
            _ => Ok(Status::unimplemented("unknown service or method").into_http()),
        }
    }
}

fn reflection() -> Result<Builder<'static>, tonic_reflection::server::Error> {
    let mut files = FileDescriptorSet::decode(FILE_DESCRIPTOR_SET)?;
    let v1 = files.file.iter().find(|file| file.package() == Api::V1.package());
    files.file.extend(v1.cloned().map(as_v1beta1));
    Ok(Builder::configure()
        .register_file_descriptor_set(files)
        .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET))
}

/// Crossplane generates its v1beta1 file from the v1 one in the same way.
fn as_v1beta1(mut file: FileDescriptorProto) -> FileDescriptorProto {
    fn rename(name: &mut Option<String>) {
        if let Some(name) = name {
            *name = name.replace(Api::V1.package(), Api::V1Beta1.package());
        }
    }
    fn rename_fields(message: &mut DescriptorProto) {
        message.field.iter_mut().for_each(|field| rename(&mut field.type_name));
        message.nested_type.iter_mut().for_each(rename_fields);
    }

    file.name = Some(format!("v1beta1/{}", file.name()));
    rename(&mut file.package);
    file.message_type.iter_mut().for_each(rename_fields);
    for method in file.service.iter_mut().flat_map(|service| &mut service.method) {
        rename(&mut method.input_type);
        rename(&mut method.output_type);
    }
    file
}
