package server

import (
	"net/http"
	"unicode/utf8"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics are what /metrics shows. No label comes from a client.
type metrics struct {
	handler    http.Handler
	requests   *prometheus.CounterVec
	seconds    *prometheus.HistogramVec
	characters *prometheus.CounterVec
}

func newMetrics(served []*model) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	for _, m := range served {
		add.NewGaugeFunc(prometheus.GaugeOpts{
			Name:        "nmtx_queue_requests",
			Help:        "Requests that a model has under way.",
			ConstLabels: prometheus.Labels{"pair": m.pair()},
		}, func() float64 { return float64(len(m.queue)) })
	}
	return &metrics{
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: add.NewCounterVec(prometheus.CounterOpts{
			Name: "nmtx_requests_total",
			Help: "Requests, by route and status. 499 counts those whose client left.",
		}, []string{"route", "code"}),
		seconds: add.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "nmtx_request_duration_seconds",
			Help:    "Time from a request's header to the end of its reply.",
			Buckets: prometheus.ExponentialBuckets(0.005, 2, 18),
		}, []string{"route", "code"}),
		characters: add.NewCounterVec(prometheus.CounterOpts{
			Name: "nmtx_characters_total",
			Help: "Characters in the requests that were translated.",
		}, []string{"pair"}),
	}
}

func (m *metrics) counting(route string, handler http.HandlerFunc) http.Handler {
	labels := prometheus.Labels{"route": route}
	timed := promhttp.InstrumentHandlerDuration(m.seconds.MustCurryWith(labels), handler)
	return promhttp.InstrumentHandlerCounter(m.requests.MustCurryWith(labels), timed)
}

func (m *metrics) countTexts(of *model, texts ...string) {
	count := 0
	for _, text := range texts {
		count += utf8.RuneCountInString(text)
	}
	m.characters.WithLabelValues(of.pair()).Add(float64(count))
}
