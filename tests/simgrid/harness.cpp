// Runs traffic over a two-level fat tree in SimGrid's plain max-min model, and prints simulated seconds.
// It shares no code with rigsim.
#include <simgrid/s4u.hpp>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace sg = simgrid::s4u;

namespace {

const char *const usage =
    "usage: simgrid-harness flows HOSTS HOSTS_PER_LEAF HOST_RATE UPLINK_RATE [FROM TO BYTES START]...\n"
    "         prints the time at which each flow ends; a leaf's uplinks are one pooled link\n"
    "       simgrid-harness ring-messages|ring-flows HOSTS HOST_RATE BYTES\n"
    "         prints the time of a ring all-reduce, sent message by message or as one flow on each edge;\n"
    "         HOSTS is a multiple of 32\n"
    "Rates are bytes a second in one direction, and times are seconds.\n";

constexpr unsigned ring_hosts_per_leaf = 32;

sg::Host *add_host(sg::NetZone *zone, unsigned long index) {
    return zone->create_host("host" + std::to_string(index), 1e9)->seal();
}

std::vector<sg::Host *> hosts_in_order(unsigned count) {
    std::vector<sg::Host *> hosts;
    hosts.reserve(count);
    for (unsigned i = 0; i < count; i++) {
        hosts.push_back(sg::Host::by_name("host" + std::to_string(i)));
    }
    return hosts;
}

std::vector<sg::LinkInRoute> add_links(sg::NetZone *zone, const std::string &name, unsigned count,
                                       double rate) {
    std::vector<sg::LinkInRoute> links;
    links.reserve(count);
    for (unsigned i = 0; i < count; i++) {
        links.emplace_back(zone->create_link(name + std::to_string(i), rate)->seal());
    }
    return links;
}

void build_pooled_tree(unsigned count, unsigned per_leaf, double host_rate, double uplink_rate) {
    sg::NetZone *zone = sg::create_full_zone("tree");
    for (unsigned i = 0; i < count; i++) {
        add_host(zone, i);
    }
    const auto hosts = hosts_in_order(count);
    const unsigned leaves = (count + per_leaf - 1) / per_leaf;
    const auto out = add_links(zone, "out", count, host_rate);
    const auto in = add_links(zone, "in", count, host_rate);
    const auto up = add_links(zone, "up", leaves, uplink_rate);
    const auto down = add_links(zone, "down", leaves, uplink_rate);
    for (unsigned from = 0; from < count; from++) {
        for (unsigned to = 0; to < count; to++) {
            std::vector<sg::LinkInRoute> route = {out[from], in[to]};
            if (from / per_leaf != to / per_leaf) {
                route = {out[from], up[from / per_leaf], down[to / per_leaf], in[to]};
            }
            zone->add_route(hosts[from]->get_netpoint(), hosts[to]->get_netpoint(), nullptr, nullptr, route,
                            false);
        }
    }
    zone->seal();
}

void run_flows(const sg::Engine &engine, const std::vector<double> &numbers) {
    const auto count = static_cast<unsigned>(numbers[0]);
    build_pooled_tree(count, static_cast<unsigned>(numbers[1]), numbers[2], numbers[3]);
    const auto hosts = hosts_in_order(count);
    std::vector<double> ends_s(numbers.size() / 4 - 1);
    for (size_t flow = 0; flow < ends_s.size(); flow++) {
        const double *given = &numbers[4 * (flow + 1)];
        sg::Host *from = hosts.at(static_cast<size_t>(given[0]));
        sg::Host *to = hosts.at(static_cast<size_t>(given[1]));
        sg::Actor::create("flow", from, [from, to, given, end_s = &ends_s[flow]] {
            sg::this_actor::sleep_until(given[3]);
            sg::Comm::sendto(from, to, static_cast<uint64_t>(given[2]));
            *end_s = sg::Engine::get_clock();
        });
    }
    engine.run();
    for (const double end_s : ends_s) {
        std::printf("%.12g\n", end_s);
    }
}

// SimGrid's own fat tree, with as many uplinks as hosts on each leaf.
void build_full_tree(unsigned count, double rate) {
    const sg::FatTreeParams shape(2, {ring_hosts_per_leaf, count / ring_hosts_per_leaf},
                                  {1, ring_hosts_per_leaf}, {1, 1});
    const sg::ClusterCallbacks callbacks(
        [](sg::NetZone *zone, const std::vector<unsigned long> &, unsigned long index) {
            return std::make_pair(add_host(zone, index)->get_netpoint(), nullptr);
        });
    sg::create_fatTree_zone("tree", nullptr, shape, callbacks, rate, 0, sg::Link::SharingPolicy::SPLITDUPLEX)
        ->seal();
}

void run_ring(const sg::Engine &engine, const std::vector<double> &numbers, bool by_message) {
    const auto count = static_cast<unsigned>(numbers[0]);
    build_full_tree(count, numbers[1]);
    const auto hosts = hosts_in_order(count);
    const unsigned steps = 2 * (count - 1);
    const unsigned messages = by_message ? steps : 1;
    const auto bytes = static_cast<uint64_t>(numbers[2] / count * steps / messages);
    for (unsigned rank = 0; rank < count; rank++) {
        sg::Mailbox *own = sg::Mailbox::by_name(std::to_string(rank));
        sg::Mailbox *next = sg::Mailbox::by_name(std::to_string((rank + 1) % count));
        sg::Actor::create("rank", hosts[rank], [own, next, messages, bytes] {
            for (unsigned i = 0; i < messages; i++) {
                const sg::CommPtr send = next->put_async(own, bytes); // any payload but null will do
                own->get<sg::Mailbox>();
                send->wait();
            }
        });
    }
    engine.run();
    std::printf("%.12g\n", sg::Engine::get_clock());
}

} // namespace

int main(int argc, char **argv) {
    const std::string mode = argc > 1 ? argv[1] : "";
    std::vector<double> numbers;
    for (int i = 2; i < argc; i++) {
        numbers.push_back(std::strtod(argv[i], nullptr));
    }
    const bool flows = mode == "flows" && numbers.size() >= 4 && numbers.size() % 4 == 0 && numbers[1] >= 1;
    const bool ring = (mode == "ring-messages" || mode == "ring-flows") && numbers.size() == 3 &&
                      numbers[0] >= 1 && static_cast<unsigned>(numbers[0]) % ring_hosts_per_leaf == 0;
    if (!flows && !ring) {
        std::fputs(usage, stderr);
        return 2;
    }
    xbt_log_control_set("root.threshold:warning");
    int own_arguments = 1;
    const sg::Engine engine(&own_arguments, argv);
    for (const char *setting : {"network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:0"}) {
        sg::Engine::set_config(setting);
    }
    if (flows) {
        run_flows(engine, numbers);
    } else {
        run_ring(engine, numbers, mode == "ring-messages");
    }
    return 0;
}
