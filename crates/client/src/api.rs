use std::sync::Arc;
use std::time::Duration;

use throng_proto::v1::auth_client::AuthClient;
use throng_proto::v1::highscore_client::HighscoreClient;
use throng_proto::v1::matchmaker_client::MatchmakerClient;
use throng_proto::v1::party_queue_client::PartyQueueClient;
use throng_proto::v1::progress_client::ProgressClient;
use throng_proto::v1::{
    Admission, CreateParty, Identity, JoinRequest, Nothing, PartyAction, PartyStage, PartyView, Plan, SignInRequest,
    WatchPartyRequest, party_action,
};
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{ClientTlsConfig, Endpoint};
use tonic::{Request, Status};
use url::Url;

const CALL_TIMEOUT: Duration = Duration::from_secs(15);

pub type Channel = InterceptedService<tonic::transport::Channel, Credentials>;

#[derive(Clone, Default)]
pub struct Credentials {
    admin: Option<AsciiMetadataValue>,
    bearer: Option<AsciiMetadataValue>,
}

impl Interceptor for Credentials {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        for (header, value) in [("x-throng-admin", &self.admin), ("authorization", &self.bearer)] {
            value.as_ref().map(|value| request.metadata_mut().insert(header, value.clone()));
        }
        Ok(request)
    }
}

/// A gateway's public API. Clones share one connection.
#[derive(Clone)]
pub struct Api {
    url: Url,
    endpoint: Arc<Endpoint>,
    channel: tonic::transport::Channel,
    credentials: Credentials,
}

impl Api {
    /// The admin token lifts rate limits.
    pub fn new(url: &str, admin_token: Option<&str>) -> anyhow::Result<Self> {
        let parsed = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = parsed.ok_or_else(|| anyhow::anyhow!("the URL must start with http:// or https://"))?;
        let mut endpoint = Endpoint::from_shared(url.to_string())?.timeout(CALL_TIMEOUT).connect_timeout(CALL_TIMEOUT);
        if url.scheme() == "https" {
            endpoint = endpoint.tls_config(ClientTlsConfig::new().with_native_roots())?;
        }
        let credentials = Credentials { admin: admin_token.map(str::parse).transpose()?, bearer: None };
        Ok(Self { url, channel: endpoint.connect_lazy(), endpoint: endpoint.into(), credentials })
    }

    /// The same API, called as the holder of an access token.
    pub fn with_token(&self, token: &str) -> Self {
        let credentials = Credentials { bearer: format!("Bearer {token}").parse().ok(), ..self.credentials.clone() };
        Self { credentials, ..self.clone() }
    }

    pub fn channel(&self) -> Channel {
        InterceptedService::new(self.channel.clone(), self.credentials.clone())
    }

    pub fn auth(&self) -> AuthClient<Channel> {
        AuthClient::new(self.channel())
    }

    pub fn matchmaker(&self) -> MatchmakerClient<Channel> {
        MatchmakerClient::new(self.channel())
    }

    pub fn highscore(&self) -> HighscoreClient<Channel> {
        HighscoreClient::new(self.channel())
    }

    pub fn progress(&self) -> ProgressClient<Channel> {
        ProgressClient::new(self.channel())
    }

    pub fn party_queue(&self) -> PartyQueueClient<Channel> {
        PartyQueueClient::new(self.channel())
    }

    pub async fn act(&self, action: party_action::Kind) -> Result<PartyView, Status> {
        Ok(self.party_queue().act(PartyAction { kind: Some(action) }).await?.into_inner())
    }

    /// The gateway of an endpoint's region.
    pub(crate) fn gateway(&self, endpoint: &throng_proto::v1::Endpoint) -> Url {
        Url::parse(&endpoint.gateway_url).unwrap_or_else(|_| self.url.clone())
    }

    /// Signs in a new guest.
    pub async fn guest(&self, name: &str, unranked: bool) -> Result<Identity, Status> {
        let request = SignInRequest { name: name.into(), unranked };
        Ok(self.auth().sign_in(request).await?.into_inner())
    }

    pub async fn join(&self, game: &str, look: u32) -> Result<Admission, Status> {
        Ok(self
            .matchmaker()
            .join(JoinRequest { game: game.into(), look, ..JoinRequest::default() })
            .await?
            .into_inner())
    }

    /// The same API on a connection of its own, so that its calls neither wait for the others nor hold them up.
    pub fn apart(&self) -> Self {
        Self { channel: self.endpoint.connect_lazy(), ..self.clone() }
    }

    /// Queues alone for a round, accepts the match that is found, and waits for its seat.
    pub async fn queue(&self, game: &str, look: u32) -> Result<Admission, Status> {
        let plan = Some(Plan { game: game.into(), ..Plan::default() });
        self.act(party_action::Kind::Create(CreateParty { plan, look, inviting: false })).await?;
        let mut views = self.party_queue().watch(WatchPartyRequest {}).await?.into_inner();
        self.act(party_action::Kind::Start(Nothing {})).await?;
        while let Some(PartyView { party, admission, .. }) = views.message().await? {
            if let Some(admission) = admission {
                return Ok(admission);
            }
            let party = party.unwrap_or_default();
            if party.stage() == PartyStage::Idle && !party.notice.is_empty() {
                return Err(Status::aborted(party.notice));
            }
            if party.ready_check.is_some_and(|check| !check.accepted_by_me) {
                // If the offer has been withdrawn, the next view says what follows.
                let _ = self.act(party_action::Kind::Accept(true)).await;
            }
        }
        Err(Status::unavailable("The queue stopped answering."))
    }

    pub(crate) fn admin_token(&self) -> Option<&[u8]> {
        self.credentials.admin.as_ref().map(AsciiMetadataValue::as_encoded_bytes)
    }
}
